#pragma once

#include <cstdint>

#include "core/dispatch/options.h"
#include "core/tensor/tensor_view.h"

/// Which kernel a call gets, and why it gets none.
namespace quantlens {

/// The best kernel that the options allow for a whole weight of that format and order, or null.
const Kernel* selectKernel(const Format& format, BlockOrder order, std::int64_t rows, const MatmulOptions& options);

/// The fastest order for which `selectKernel` finds a kernel. Empty if there is none, or if the format is dense.
std::optional<BlockOrder> fastestOrder(const Format& format, std::int64_t rows, const MatmulOptions& options);

/// For a call that found no kernel, or none that can address its weight.
Fallback explainFallback(const TensorView& weight, std::int64_t rows, const MatmulOptions& options);

}  // namespace quantlens
