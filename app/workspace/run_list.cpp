#include "app/workspace/run_list.h"

#include <algorithm>
#include <set>

namespace quantlens {

RunPtr RunList::add(RunRecord record, std::span<const RunPtr> spared) {
    record.number = ++lastNumber_;
    RunPtr run = runs_.emplace_back(std::make_shared<const RunRecord>(std::move(record)));
    emit added(run);

    while (runs_.size() > kMaxRuns || bytes() > kMaxBytes) {
        const auto oldest = std::ranges::find_if(
            runs_, [&](const RunPtr& kept) { return kept != run && std::ranges::count(spared, kept) == 0; });
        if (oldest == runs_.end()) {
            break;
        }
        const RunPtr dropped = std::move(*oldest);
        runs_.erase(oldest);
        emit removed(dropped);
    }
    return run;
}

void RunList::removeIf(const std::function<bool(const RunRecord&)>& unwanted) {
    for (const RunPtr& run : std::vector(runs_)) {
        if (unwanted(*run)) {
            std::erase(runs_, run);
            emit removed(run);
        }
    }
}

RunPtr RunList::numbered(int number) const {
    const auto found = std::ranges::find(runs_, number, &RunRecord::number);
    return found != runs_.end() ? *found : nullptr;
}

std::int64_t RunList::bytes() const {
    std::set<const void*> seen;
    const auto heapBytes = [&](const TensorView& view) {
        const Bytes& held = view.storage().bytes();
        return held.kind() == StorageKind::Heap && seen.insert(held.owner().get()).second ? held.size() : 0;
    };
    std::int64_t total = 0;
    for (const RunPtr& record : runs_) {
        total += heapBytes(record->run.output) + (record->recovered ? heapBytes(record->recovered->values) : 0);
        if (seen.insert(record->truth.get()).second) {
            total += record->truth->cellCount() * Product::kBytesPerCell + heapBytes(record->truth->x);
            // The latest weight is in memory because it is shown, and dropping its runs would not free it.
            total += record->weight != runs_.back()->weight ? heapBytes(record->weight->blocks) : 0;
        }
    }
    return total;
}

}  // namespace quantlens
