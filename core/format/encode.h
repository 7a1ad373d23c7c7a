#pragma once

#include <cstddef>
#include <span>

#include "core/format/format.h"

namespace quantlens {

/// False for the codebook formats and the integer types.
bool canEncode(const Format& format);

/// Quantizes `weights.size() / blockSize` blocks into consecutive bytes. Throws an Error if `canEncode` is false.
void encodeBlocks(const Format& format, std::span<const float> weights, std::byte* blocks);

}  // namespace quantlens
