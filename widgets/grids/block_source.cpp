#include "widgets/grids/block_source.h"

#include "core/analysis/block_measures.h"
#include "widgets/base/text.h"

namespace quantlens {

BlockSource::BlockSource(std::shared_ptr<const BlockValues> values, std::size_t grid)
    : CellSource(values->layoutOf(grid)), values_(std::move(values)), grid_(grid) {}

void BlockSource::read(Cell first, std::span<float> values) const {
    std::int64_t slot = placement().slotAt(first);
    if (!values_->storage.format().isPacked() && values_->coloring == GridColoring::LargestWeight) {
        values_->storage.decode(slot, values);
        return;
    }
    for (float& value : values) {
        value =
            slot < placement().grid.count() ? values_->valueOf(placement().grid.blockAt(placement().order, slot)) : 0;
        ++slot;
    }
}

ReducedCells BlockSource::overview(const Progress& progress) const {
    // A dense weight has one grid, and is read far faster in runs than weight by weight.
    return values_->storage.format().isPacked() ? values_->overviewOf(grid_, progress) : CellSource::overview(progress);
}

QString BlockSource::label(Cell cell) const {
    const BlockIndex block = placement().blockAt(cell);
    if (layout().scale == CellScale::Index) {
        return blockLabel(block);
    }
    if (values_->coloring != GridColoring::BlockRead) {
        return numberText(values_->valueOf(block), 3);
    }
    const std::optional<BlockIndex> other = values_->blocksRead(block);
    if (!other) {
        return "?";
    }
    return other == block ? "✓" : "←" + blockLabel(*other);
}

QString BlockSource::describe(Cell cell) const {
    const Format& format = values_->storage.format();
    const BlockIndex block = placement().blockAt(cell);
    const std::int64_t slot = placement().slotAt(cell);
    const QString byte = "byte " + countText(firstByteOf(format, placement().grid, placement().order, block));
    QString text = format.isPacked()
                       ? QString("Block %1 · slot %2 · %3").arg(pairText(block.row, block.block), countText(slot), byte)
                       : QString("Weight %1 · %2").arg(pairText(block.row, block.block), byte);
    if (placement().wrappedAs != placement().order) {
        const BlockIndex assumed = placement().grid.blockAt(placement().wrappedAs, slot);
        text += " · taken for " + pairText(assumed.row, assumed.block);
    }
    if (values_->coloring == GridColoring::BlockRead) {
        const std::optional<BlockIndex> other = values_->blocksRead(block);
        text += other ? " · got " + pairText(other->row, other->block) : " · got values that no block has";
    } else if (layout().scale == CellScale::Magnitude) {
        text += " · " + layout().legendTitle + ' ' + numberText(values_->valueOf(block));
    }
    return text;
}

}  // namespace quantlens
