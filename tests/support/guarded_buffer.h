#pragma once

#include "core/analysis/guarded_memory.h"
#include "core/tensor/tensor_view.h"

namespace quantlens::test {

/// Memory that ends at an unreadable page, and can hold a copy of a view.
class GuardedBuffer : public GuardedMemory {
public:
    using GuardedMemory::GuardedMemory;
    /// A read-only copy of all of the view's storage.
    explicit GuardedBuffer(const TensorView& view)
        : GuardedMemory(view.storage().bytes().size()), view_(view.withBytes(Bytes::borrow(bytes()))) {
        view.storage().bytes().copyInto(0, bytes());
        makeReadOnly();
    }

    /// The view that was copied, now borrowing this buffer.
    [[nodiscard]] const TensorView& view() const { return view_; }

private:
    TensorView view_;
};

}  // namespace quantlens::test
