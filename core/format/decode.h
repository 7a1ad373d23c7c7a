#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/format/format.h"

namespace quantlens {

/// The numbers in one packed block. Only as many of each as the format has are set.
struct UnpackedBlock {
    std::array<float, 4> scales;  ///< The Scale field's items, times the format's factor.
    float minimum;                ///< The Minimum field, times the format's sign for it.
    std::array<std::int16_t, kMaxGroups> subScales;
    std::array<std::int16_t, kMaxGroups> subMinimums;
    std::array<std::int16_t, kMaxBlockSize> levels;
};

// These take any description. Those of the table run code compiled for them, and a changed copy is interpreted.

/// The first half of decoding a packed block.
void unpackBlock(const Format& format, const std::byte* block, UnpackedBlock& unpacked);

/// The second half: writes `format.blockSize` weights.
void expandBlock(const Format& format, const UnpackedBlock& unpacked, float* weights);

/// Decodes `weights.size() / blockSize` blocks that lie `stride` bytes apart, or next to each other if it is zero.
void decodeBlocks(const Format& format, const std::byte* blocks, std::span<float> weights, std::int64_t stride = 0);

}  // namespace quantlens
