#include "widgets/grids/block_placement.h"

namespace quantlens {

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

}  // namespace quantlens
