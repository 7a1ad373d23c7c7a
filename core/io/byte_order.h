#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "core/format/format.h"

namespace quantlens {

/// False for the codebook formats, whose tables ggml reads as little-endian on every CPU.
bool canSwapBytes(const Format& format);

/// Turns big-endian blocks into little-endian ones, or back.
void swapBytes(const Format& format, std::span<std::byte> blocks);

/// Appends the low `size` bytes of the value.
void appendLittleEndian(std::string& bytes, std::uint64_t value, int size);

}  // namespace quantlens
