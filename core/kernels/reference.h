#pragma once

#include <span>

#include "core/tensor/tensor_view.h"

namespace quantlens {

/// Decodes both operands where they lie and sums in float64, so it is right for every view. `weight` is `[out, in]`.
void referenceMatmul(const TensorView& x, const TensorView& weight, std::span<float> y, Parallelism parallelism = {});

/// The same product as a plain loop over `get`.
void perElementMatmul(const TensorView& x, const TensorView& weight, std::span<float> y, Parallelism parallelism = {});

}  // namespace quantlens
