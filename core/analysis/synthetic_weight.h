#pragma once

#include "core/tensor/tensor_view.h"

namespace quantlens {

/// A canonical weight of any format and size, made about as fast as memory can be written. Its blocks are drawn from a
/// pool of quantized Gaussian values or, for a format with no encoder, of `check`'s random blocks or random integers.
TensorView syntheticWeight(const Format& format, const Shape& shape);

}  // namespace quantlens
