#pragma once

#include "widgets/block_grids.h"
#include "widgets/canvas/cell_source.h"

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

/// The cells of one block grid.
class BlockSource : public CellSource {
public:
    /// The two functions are needed only for their colourings.
    BlockSource(Storage storage, const BlockPlacement& placement, GridColoring coloring, BlockErrorShare errorShares,
                BlockReadInstead blocksRead);

    [[nodiscard]] const BlockPlacement& placement() const { return placement_; }
    void read(Cell first, std::span<float> values) const override;
    [[nodiscard]] QString label(Cell cell) const override;
    [[nodiscard]] QString describe(Cell cell) const override;

private:
    [[nodiscard]] float valueOf(BlockIndex block) const;

    Storage storage_;
    BlockPlacement placement_;
    GridColoring coloring_;
    BlockErrorShare errorShares_;
    BlockReadInstead blocksRead_;
};

}  // namespace quantlens
