#pragma once

#include <cstddef>
#include <cstdint>

#include "core/format/format.h"

/// One item of one field at a time, for any description. Whole blocks go through `decode.h`, which is far faster.
namespace quantlens {

/// The item's stored bits, with its slices joined. For Base3 it is the digit.
std::uint64_t readItem(const Field& field, int item, const std::byte* block);

/// The inverse of `readItem`. Other bits of the block stay as they are.
void writeItem(const Field& field, int item, std::uint64_t stored, std::byte* block);

/// The number that stored bits stand for, with the field's multiplier and bias applied.
double itemValue(const Field& field, std::uint64_t stored);

}  // namespace quantlens
