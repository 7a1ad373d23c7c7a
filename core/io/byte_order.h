#pragma once

#include <cstddef>
#include <span>

#include "core/format/format.h"

namespace quantlens {

/// False for the codebook formats, whose tables ggml reads as little-endian on every CPU.
bool canSwapBytes(const Format& format);

/// Turns big-endian blocks into little-endian ones, or back.
void swapBytes(const Format& format, std::span<std::byte> blocks);

}  // namespace quantlens
