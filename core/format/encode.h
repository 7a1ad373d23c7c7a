#pragma once

#include <cstddef>
#include <span>

#include "core/format/format.h"

namespace quantlens {

/// False for the codebook formats and the integer types.
bool canEncode(const Format& format);

/// Quantizes `weights.size() / blockSize` blocks into consecutive bytes, on this thread, for the least squared error
/// that a short search finds. Weights beyond a packed format's range saturate, and dense floats round as IEEE 754 says.
/// Throws an Error if `canEncode` is false, or if a packed format is given NaN or infinity, which no block can hold.
void encodeBlocks(const Format& format, std::span<const float> weights, std::byte* blocks);

}  // namespace quantlens
