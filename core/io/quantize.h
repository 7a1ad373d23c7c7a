#pragma once

#include "core/tensor/tensor_view.h"

namespace quantlens {

/// The same shape in `format`, canonical and on the heap. The source may be of any format and layout, and is decoded a
/// few rows at a time. Throws an Error if the format has no encoder or a row is not whole blocks.
TensorView quantize(const TensorView& source, const Format& format, Parallelism parallelism = {});

/// Throws the Error that `quantize` would, without the work.
void checkQuantizable(const Shape& shape, const Format& format);

}  // namespace quantlens
