#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/tensor/bytes.h"

namespace quantlens {

/// An arena that owns what adapters allocate. Reset it each step: once it has seen its largest step, it takes nothing
/// more from the heap. One thread uses it at a time.
class Scope {
public:
    /// Uninitialised, aligned to a cache line, and valid until `reset`.
    std::span<std::byte> allocate(std::int64_t size);
    void reset();
    /// Bytes asked for since the last reset.
    [[nodiscard]] std::int64_t bytesUsed() const { return used_; }

private:
    std::vector<HeapBytes> chunks_;
    std::span<std::byte> free_;
    std::int64_t used_ = 0;
    std::int64_t usedWithPadding_ = 0;
};

}  // namespace quantlens
