#pragma once

#include <QString>

#include "core/analysis/ground_truth.h"
#include "core/tensor/block_grid.h"

namespace quantlens {

/// Memory that holds blocks in `order`, broken into the rows that a reader of `wrappedAs` takes it to have.
struct BlockPlacement {
    BlockGrid grid;
    BlockOrder order = BlockOrder::Canonical;
    BlockOrder wrappedAs = BlockOrder::Canonical;

    /// An output row, an input block of all rows, or a band.
    [[nodiscard]] std::int64_t slotsPerRow() const;
    [[nodiscard]] std::int64_t slotAt(Cell cell) const { return cell.row * slotsPerRow() + cell.column; }
    [[nodiscard]] BlockIndex blockAt(Cell cell) const { return grid.blockAt(order, slotAt(cell)); }
    [[nodiscard]] Cell cellOf(BlockIndex block) const;
};

/// Such as "5,2", which is short enough for a cell.
QString blockLabel(BlockIndex block);

}  // namespace quantlens
