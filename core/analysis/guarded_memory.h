#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace quantlens {

/// Zeroed memory that ends at an inaccessible page, so that going one byte past it is a crash. It starts less than a
/// page after another one. A child process shares it.
class GuardedMemory {
public:
    explicit GuardedMemory(std::int64_t size);
    ~GuardedMemory();
    GuardedMemory(const GuardedMemory&) = delete;
    GuardedMemory& operator=(const GuardedMemory&) = delete;

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
    [[nodiscard]] std::span<float> floats() const {
        return {reinterpret_cast<float*>(bytes_.data()), bytes_.size() / sizeof(float)};
    }
    /// The accessible bytes just before `bytes`.
    [[nodiscard]] std::span<std::byte> slack() const { return pages_.first(pages_.size() - bytes_.size()); }
    /// Whether the address is in the memory or in its guards.
    [[nodiscard]] bool surrounds(std::uintptr_t address) const;
    void makeReadOnly() const;

private:
    std::span<std::byte> reserved_;
    std::span<std::byte> pages_;
    std::span<std::byte> bytes_;
};

}  // namespace quantlens
