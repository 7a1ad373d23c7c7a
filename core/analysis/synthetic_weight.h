#pragma once

#include <cstdint>

#include "core/tensor/tensor_view.h"

namespace quantlens {

/// A canonical weight of any format and size, made about as fast as memory can be written. Its blocks are drawn from a
/// pool of quantized Gaussian values or, for a format with no encoder, of random codes.
TensorView syntheticWeight(const Format& format, const Shape& shape, std::uint64_t seed = 1);

}  // namespace quantlens
