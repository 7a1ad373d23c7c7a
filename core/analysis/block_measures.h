#pragma once

#include <cstdint>

#include "core/tensor/storage.h"

/// One number about one block, cheap enough to take for every block of a grid.
namespace quantlens {

/// The largest magnitude among a packed block's Scale items, or among its weights. NaN wins.
float largestScale(const Storage& storage, BlockIndex block);
float largestWeight(const Storage& storage, BlockIndex block);

/// Where a block starts if the grid is in that order. In a row-interleaved tile, that is where its first piece is.
std::int64_t firstByteOf(const Format& format, BlockGrid grid, BlockOrder order, BlockIndex block);

}  // namespace quantlens
