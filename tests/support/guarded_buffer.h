#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/tensor/tensor_view.h"

namespace quantlens::test {

/// Memory that ends at an unreadable page, so that going one byte past it is a crash in every build.
class GuardedBuffer {
public:
    explicit GuardedBuffer(std::int64_t size);
    /// A copy of all of the view's storage.
    explicit GuardedBuffer(const TensorView& view);
    GuardedBuffer(const GuardedBuffer&) = delete;
    GuardedBuffer& operator=(const GuardedBuffer&) = delete;
    ~GuardedBuffer();

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
    [[nodiscard]] std::span<float> floats() const {
        return {reinterpret_cast<float*>(bytes_.data()), bytes_.size() / sizeof(float)};
    }
    /// The view that was copied, now borrowing this buffer.
    [[nodiscard]] const TensorView& view() const { return view_; }

private:
    std::span<std::byte> pages_;
    std::span<std::byte> bytes_;
    TensorView view_;
};

}  // namespace quantlens::test
