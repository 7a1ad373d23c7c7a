#include "core/tensor/scope.h"

#include "core/support/arithmetic.h"

namespace quantlens {

std::span<std::byte> Scope::allocate(std::int64_t size) {
    const std::int64_t padded = roundUp(size, 64);
    if (padded > std::ssize(free_)) {
        free_ = chunks_.emplace_back(Bytes::allocate(padded)).writable;
    }
    const std::span<std::byte> memory = free_.first(size);
    free_ = free_.subspan(padded);
    used_ += size;
    usedWithPadding_ += padded;
    return memory;
}

void Scope::reset() {
    if (chunks_.size() > 1) {
        // One chunk that fits the whole step, so that the next step finds room.
        free_ = {};
        chunks_.clear();
        chunks_.push_back(Bytes::allocate(usedWithPadding_));
    }
    free_ = chunks_.empty() ? std::span<std::byte>() : chunks_.front().writable;
    used_ = 0;
    usedWithPadding_ = 0;
}

}  // namespace quantlens
