#pragma once

#include <cstddef>

namespace quantlens {

struct GuardedRange;

/// Reading a mapped page that its file no longer has raises SIGBUS. While a guard lives, such pages of its range read
/// as zeros instead. Any other SIGBUS goes to the handler that was there before.
class MappingGuard {
public:
    MappingGuard(void* mapping, std::size_t size);
    ~MappingGuard();
    MappingGuard(const MappingGuard&) = delete;
    MappingGuard& operator=(const MappingGuard&) = delete;

    /// Whether any page was replaced.
    [[nodiscard]] bool tripped() const;

private:
    GuardedRange* range_;
};

}  // namespace quantlens
