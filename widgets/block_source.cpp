#include "widgets/block_source.h"

#include "core/analysis/block_anatomy.h"
#include "core/support/arithmetic.h"
#include "widgets/text.h"

namespace quantlens {
namespace {

CellLayout layoutOfBlocks(const Format& format, const BlockPlacement& placement, GridColoring coloring) {
    const BlockGrid grid = placement.grid;
    CellLayout layout{.columns = placement.slotsPerRow(),
                      .rowTitle = "output row",
                      .columnTitle = format.isPacked() ? "input block" : "input",
                      .legendTitle = format.isPacked() ? toQString(nameIn(kGridColorings, coloring)) : "|w|"};
    layout.rows = ceilDiv(grid.count(), layout.columns);
    layout.missingAtEnd = layout.rows * layout.columns - grid.count();
    if (placement.wrappedAs == BlockOrder::InputBlockMajor) {
        std::swap(layout.rowTitle, layout.columnTitle);
    } else if (placement.wrappedAs == BlockOrder::RowInterleaved) {
        layout.rowTitle = QString("band of %1 rows").arg(kTileRows);
        layout.columnTitle = "slot in band";
    }
    if (placement.wrappedAs != placement.order) {
        layout.rowTitle.prepend("read as ");
        layout.columnTitle.prepend("read as ");
    }
    if (coloring == GridColoring::OutputRow || coloring == GridColoring::InputBlock) {
        layout.scale = CellScale::Index;
        layout.indexCount = coloring == GridColoring::OutputRow ? grid.rows : grid.blocksPerRow;
    } else if (coloring == GridColoring::BlockRead) {
        layout.scale = CellScale::Match;
    }
    return layout;
}

}  // namespace

QString blockLabel(BlockIndex block) {
    return QString("%1,%2").arg(block.row).arg(block.block);
}

std::int64_t BlockPlacement::slotsPerRow() const {
    if (wrappedAs == BlockOrder::InputBlockMajor) {
        return grid.rows;
    }
    return grid.blocksPerRow * (wrappedAs == BlockOrder::Canonical ? 1 : std::min<std::int64_t>(kTileRows, grid.rows));
}

Cell BlockPlacement::cellOf(BlockIndex block) const {
    const std::int64_t slot = grid.slotOf(order, block);
    return {slot / slotsPerRow(), slot % slotsPerRow()};
}

BlockSource::BlockSource(Storage storage, const BlockPlacement& placement, GridColoring coloring,
                         BlockErrorShare errorShares, BlockReadInstead blocksRead)
    : CellSource(layoutOfBlocks(storage.format(), placement, coloring)),
      storage_(std::move(storage)),
      placement_(placement),
      coloring_(coloring),
      errorShares_(std::move(errorShares)),
      blocksRead_(std::move(blocksRead)) {}

void BlockSource::read(Cell first, std::span<float> values) const {
    std::int64_t slot = placement_.slotAt(first);
    if (!storage_.format().isPacked() && coloring_ == GridColoring::LargestWeight) {
        storage_.decode(slot, values);
        return;
    }
    for (float& value : values) {
        value = slot < placement_.grid.count() ? valueOf(placement_.grid.blockAt(placement_.order, slot)) : 0;
        ++slot;
    }
}

float BlockSource::valueOf(BlockIndex block) const {
    switch (coloring_) {
        case GridColoring::OutputRow:
            return static_cast<float>(block.row);
        case GridColoring::InputBlock:
            return static_cast<float>(block.block);
        case GridColoring::Scale:
            return largestScale(storage_, block);
        case GridColoring::LargestWeight:
            return largestWeight(storage_, block);
        case GridColoring::ErrorShare:
            return errorShares_(block);
        case GridColoring::BlockRead: {
            const std::optional<BlockIndex> other = blocksRead_(block);
            const CellMatch match = other == block ? CellMatch::Right : CellMatch::Another;
            return static_cast<float>(other ? match : CellMatch::Unknown);
        }
    }
    return 0;
}

QString BlockSource::label(Cell cell) const {
    const BlockIndex block = placement_.blockAt(cell);
    if (layout().scale == CellScale::Index) {
        return blockLabel(block);
    }
    if (coloring_ != GridColoring::BlockRead) {
        return numberText(valueOf(block), 3);
    }
    const std::optional<BlockIndex> other = blocksRead_(block);
    if (!other) {
        return "?";
    }
    return other == block ? "✓" : "←" + blockLabel(*other);
}

QString BlockSource::describe(Cell cell) const {
    const Format& format = storage_.format();
    const BlockIndex block = placement_.blockAt(cell);
    const std::int64_t slot = placement_.slotAt(cell);
    const QString byte = "byte " + countText(firstByteOf(format, placement_.grid, placement_.order, block));
    QString text = format.isPacked()
                       ? QString("Block %1 · slot %2 · %3").arg(pairText(block.row, block.block), countText(slot), byte)
                       : QString("Weight %1 · %2").arg(pairText(block.row, block.block), byte);
    if (placement_.wrappedAs != placement_.order) {
        const BlockIndex assumed = placement_.grid.blockAt(placement_.wrappedAs, slot);
        text += " · taken for " + pairText(assumed.row, assumed.block);
    }
    if (coloring_ == GridColoring::BlockRead) {
        const std::optional<BlockIndex> other = blocksRead_(block);
        text += other ? " · got " + pairText(other->row, other->block) : " · got no block of this weight";
    } else if (layout().scale == CellScale::Magnitude) {
        text += " · " + numberText(valueOf(block));
    }
    return text;
}

}  // namespace quantlens
