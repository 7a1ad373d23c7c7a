#pragma once

#include <cstdint>
#include <span>

#include "core/format/format.h"
#include "core/tensor/block_grid.h"
#include "core/tensor/bytes.h"

namespace quantlens {

/// Bytes together with what they hold: a matrix of one format, in one block order. It is stated once, here, and every
/// view takes it from here. Dense formats have no blocks to order, and are always canonical.
class Storage {
public:
    Storage() = default;
    /// Throws an Error unless the bytes are exactly that matrix. `format` must outlive the storage.
    Storage(Bytes bytes, const Format& format, std::int64_t rows, std::int64_t columns, BlockOrder order);

    [[nodiscard]] const Bytes& bytes() const { return bytes_; }
    [[nodiscard]] const Format& format() const;
    [[nodiscard]] BlockGrid grid() const { return grid_; }
    [[nodiscard]] BlockOrder order() const { return order_; }
    [[nodiscard]] std::int64_t columns() const { return grid_.blocksPerRow * format().blockSize; }

    /// Copies the blocks from `first` onward in its row, whole and next to each other, until `destination` is full.
    void copyBlocks(BlockIndex first, std::span<std::byte> destination) const;
    /// Decodes consecutive weights, counted in canonical order whatever the order of the bytes.
    void decode(std::int64_t firstElement, std::span<float> weights) const;

private:
    void decodeWholeBlocks(BlockIndex first, std::span<float> weights) const;

    Bytes bytes_;
    const Format* format_ = nullptr;
    BlockGrid grid_;
    BlockOrder order_ = BlockOrder::Canonical;
};

/// Copies the block of row `lane` out of a row-interleaved tile.
void copyBlockFromTile(const Format& format, const std::byte* tile, int lane, std::byte* block);

}  // namespace quantlens
