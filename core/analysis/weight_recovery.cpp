#include "core/analysis/weight_recovery.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/activation.h"
#include "core/analysis/error_pattern.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// A one-hot activation survives int8 rounding but for its f16 scale, and bf16 moves a weight by 2⁻⁸ at most.
constexpr float kRecoverySlack = 0.005F;

/// The blocks of a decoded weight, in canonical order.
struct DecodedBlocks {
    std::vector<float> values;
    std::int64_t size;

    [[nodiscard]] std::int64_t count() const { return std::ssize(values) / size; }
    [[nodiscard]] std::span<const float> operator[](std::int64_t slot) const {
        return std::span(values).subspan(slot * size, size);
    }
};

float meanMagnitude(std::span<const float> block) {
    const float mean = std::transform_reduce(block.begin(), block.end(), 0.0F, std::plus(),
                                             [](float value) { return std::abs(value); }) /
                       static_cast<float>(block.size());
    return std::isnan(mean) ? std::numeric_limits<float>::infinity() : mean;
}

/// `typical` is the size of the block's weights, since a minimum that is summed separately leaves noise on a zero.
bool isRecoveredAs(float used, float right, float typical) {
    return std::abs(used - right) <= kRecoverySlack * (std::abs(right) + typical / 16);
}

bool isSameBlock(std::span<const float> used, std::span<const float> right, float typical) {
    return std::ranges::equal(used, right, [&](float a, float b) { return isRecoveredAs(a, b, typical); });
}

class BlockFinder {
public:
    BlockFinder(const DecodedBlocks& right, BlockGrid grid) : right_(right), grid_(grid), bySize_(right.count()) {
        for (std::int64_t slot = 0; slot < right.count(); ++slot) {
            bySize_[slot] = {meanMagnitude(right[slot]), slot};
        }
        std::ranges::sort(bySize_);
    }

    [[nodiscard]] BlockRead identify(std::span<const float> used, std::int64_t slot) const {
        const BlockIndex own = grid_.blockAt(BlockOrder::Canonical, slot);
        const float typical = meanMagnitude(used);
        if (!std::isfinite(typical)) {
            return {BlockRead::Kind::Unknown, own};
        }
        if (isSameBlock(used, right_[slot], typical)) {
            return {BlockRead::Kind::Right, own};
        }
        if (typical == 0) {
            return {BlockRead::Kind::Zeros, own};
        }
        if (sortedAlike(used, right_[slot], typical)) {
            return {BlockRead::Kind::Reordered, own};
        }
        auto other = std::ranges::lower_bound(bySize_, std::pair(typical * (1 - 2 * kRecoverySlack), std::int64_t{0}));
        for (; used.size() > 1 && other != bySize_.end() && other->first <= typical * (1 + 2 * kRecoverySlack);
             ++other) {
            if (isSameBlock(used, right_[other->second], typical)) {
                return {BlockRead::Kind::OtherBlock, grid_.blockAt(BlockOrder::Canonical, other->second)};
            }
        }
        return {BlockRead::Kind::Unknown, own};
    }

private:
    static bool sortedAlike(std::span<const float> used, std::span<const float> right, float typical) {
        if (!std::isfinite(meanMagnitude(right))) {
            return false;
        }
        std::vector<float> first(used.begin(), used.end());
        std::vector<float> second(right.begin(), right.end());
        std::ranges::sort(first);
        std::ranges::sort(second);
        return isSameBlock(first, second, typical);
    }

    const DecodedBlocks& right_;
    BlockGrid grid_;
    std::vector<std::pair<float, std::int64_t>> bySize_;
};

/// For blocks that are right but for their order: the element that each of the first wrong positions always holds.
std::string describeReordering(const DecodedBlocks& used, const DecodedBlocks& right,
                               std::span<const std::int64_t> slots) {
    const auto alwaysHolds = [&](std::int64_t position, std::int64_t element) {
        return std::ranges::all_of(slots, [&](std::int64_t slot) {
            return isRecoveredAs(used[slot][position], right[slot][element], meanMagnitude(right[slot]));
        });
    };
    std::int64_t first = 0;
    while (first < used.size && alwaysHolds(first, first)) {
        ++first;
    }
    std::vector<std::string> elements;
    for (std::int64_t position = first; position < std::min(first + 8, used.size); ++position) {
        std::int64_t element = 0;
        while (element < used.size && !alwaysHolds(position, element)) {
            ++element;
        }
        elements.push_back(element < used.size ? fmt::to_string(element) : "?");
    }
    return fmt::format("From position {} on, they hold elements {}, …", first, fmt::join(elements, ", "));
}

std::string describeWrongElements(const DecodedBlocks& used, const DecodedBlocks& right, BlockGrid grid,
                                  std::span<const std::int64_t> slots) {
    std::vector<bool> wrong(used.size);
    std::string example;
    for (const std::int64_t slot : slots) {
        const float typical = meanMagnitude(right[slot]);
        for (std::int64_t i = 0; i < used.size; ++i) {
            if (isRecoveredAs(used[slot][i], right[slot][i], typical)) {
                continue;
            }
            wrong[i] = true;
            if (example.empty()) {
                const BlockIndex at = grid.blockAt(BlockOrder::Canonical, slot);
                example = fmt::format("Weight ({}, {}) was {:.6g} and should be {:.6g}.", at.row,
                                      at.block * used.size + i, used[slot][i], right[slot][i]);
            }
        }
    }
    return used.size == 1 ? example : fmt::format("They differ in {}. {}", describeMarked(wrong, "element"), example);
}

std::vector<std::string> describeReads(const RecoveredWeight& recovered, const DecodedBlocks& used,
                                       const DecodedBlocks& right) {
    using Kind = BlockRead::Kind;
    const BlockGrid grid = recovered.grid;
    std::vector<std::string> findings;
    for (const auto& [kind, words] :
         {Named<Kind>{Kind::OtherBlock, "were read from another block"},
          Named<Kind>{Kind::Reordered, "had the right values in another order"},
          Named<Kind>{Kind::Zeros, "added nothing"}, Named<Kind>{Kind::Unknown, "had wrong values"}}) {
        std::vector<std::int64_t> slots;
        std::vector<bool> rows(grid.rows);
        std::vector<bool> blocks(grid.blocksPerRow);
        for (std::int64_t slot = 0; slot < grid.count(); ++slot) {
            if (recovered.reads[slot].kind == kind) {
                slots.push_back(slot);
                rows[slot / grid.blocksPerRow] = true;
                blocks[slot % grid.blocksPerRow] = true;
            }
        }
        if (slots.empty()) {
            continue;
        }
        const std::string_view unit = used.size == 1 ? "input" : "block";
        findings.push_back(fmt::format("{} of {} {} {}, in {} and {}.", grouped(slots.size()), grouped(grid.count()),
                                       used.size == 1 ? "weights" : "blocks", words, describeMarked(rows, "weight row"),
                                       describeMarked(blocks, unit)));
        if (kind == Kind::OtherBlock) {
            std::vector<std::string> examples;
            for (const std::int64_t slot : std::span(slots).first(std::min<std::size_t>(4, slots.size()))) {
                const BlockIndex source = recovered.reads[slot].source;
                examples.push_back(fmt::format("({}, {}) for ({}, {})", source.row, source.block,
                                               slot / grid.blocksPerRow, slot % grid.blocksPerRow));
            }
            findings.push_back(fmt::format("It read {}.", fmt::join(examples, ", ")));
        } else if (kind == Kind::Reordered) {
            findings.push_back(describeReordering(used, right, slots));
        } else if (kind == Kind::Unknown) {
            findings.push_back(describeWrongElements(used, right, grid, slots));
        }
    }
    if (findings.empty()) {
        findings.emplace_back("Every weight is right, so the fault is in how activations are read, rounded or summed.");
    }
    return findings;
}

}  // namespace

std::optional<RecoveredWeight> recoverWeight(const UserKernel& kernel, const TensorView& weight, Progress* progress) {
    const std::int64_t in = weight.columns();
    if (weight.shape().elementCount() > kMaxRecoveredWeights || in > kMaxRecoveredInputs) {
        throw Error(fmt::format("the weight {} is too large to recover: the limits are {} weights and {} inputs",
                                weight.shape().toString(), grouped(kMaxRecoveredWeights),
                                grouped(kMaxRecoveredInputs)));
    }
    // One row a call would keep faults in the row loop out of the picture, but costs a process for each input.
    const TensorView identity = makeActivation({.kind = ActivationKind::OneHot, .rows = in}, weight.shape());
    const UserCall call = callUserKernel(kernel, identity, weight, progress);
    if (call.report.outcome != CallOutcome::Returned) {
        return std::nullopt;
    }
    const std::int64_t blockSize = weight.format().blockSize;
    const DecodedBlocks used{TensorView::borrow(call.output, {in, weight.rows()}).transpose().decode(), blockSize};
    const DecodedBlocks right{weight.decode(), blockSize};
    RecoveredWeight recovered{TensorView::copyOf(used.values, weight.shape()),
                              {weight.rows(), in / blockSize},
                              std::vector<BlockRead>(used.count())};
    const BlockFinder finder(right, recovered.grid);
    parallelFor(weight.rows(), {.progress = progress}, [&](std::int64_t row) {
        for (std::int64_t slot = row * in / blockSize; slot < (row + 1) * in / blockSize; ++slot) {
            recovered.reads[slot] = finder.identify(used[slot], slot);
        }
    });
    recovered.findings = describeReads(recovered, used, right);
    return recovered;
}

}  // namespace quantlens
