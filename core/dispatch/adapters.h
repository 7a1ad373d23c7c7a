#pragma once

#include <span>

#include "core/dispatch/trace.h"
#include "core/tensor/scope.h"
#include "core/tensor/tensor_view.h"

namespace quantlens {

/// The copies that bring operands into the form that a kernel takes. Each is free where the operand has that form
/// already, and otherwise takes scope memory and leaves an event in the trace.
struct Adapters {
    Scope& scope;
    Trace& trace;
    Parallelism parallelism;

    /// Contiguous float32 with an address: `gather`, or `snapshot` if the address is all that is missing.
    [[nodiscard]] const float* denseActivation(const TensorView& x) const;
    [[nodiscard]] const void* roundedActivation(const Kernel& kernel, const float* x, std::int64_t rows,
                                                std::int64_t in) const;
    /// In that order, and with an address.
    [[nodiscard]] TensorView addressableWeight(const TensorView& weight, BlockOrder order) const;
};

}  // namespace quantlens
