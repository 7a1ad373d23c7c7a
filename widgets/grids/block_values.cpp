#include "widgets/grids/block_values.h"

#include "core/analysis/block_measures.h"
#include "widgets/base/text.h"
#include "widgets/canvas/reduction.h"

namespace quantlens {

BlockValues::BlockValues(Storage weight, std::vector<BlockPlacement> grids, GridColoring by,
                         BlockErrorShare errorShares, BlockReadInstead readInstead)
    : storage(std::move(weight)),
      placements(std::move(grids)),
      coloring(by),
      blocksRead(std::move(readInstead)),
      errorShares_(std::move(errorShares)) {}

float BlockValues::valueOf(BlockIndex block) const {
    switch (coloring) {
        case GridColoring::OutputRow:
            return static_cast<float>(block.row);
        case GridColoring::InputBlock:
            return static_cast<float>(block.block);
        case GridColoring::Scale:
            return largestScale(storage, block);
        case GridColoring::LargestWeight:
            return largestWeight(storage, block);
        case GridColoring::ErrorShare:
            return errorShares_(block);
        case GridColoring::BlockRead: {
            const std::optional<BlockIndex> other = blocksRead(block);
            const CellMatch match = other == block ? CellMatch::Right : CellMatch::Another;
            return static_cast<float>(other ? match : CellMatch::Unknown);
        }
    }
    return 0;
}

CellLayout BlockValues::layoutOf(std::size_t grid) const {
    const Format& format = storage.format();
    const BlockPlacement& placement = placements[grid];
    const BlockGrid blocks = placement.grid;
    CellLayout layout{.columns = placement.slotsPerRow(),
                      .rowTitle = "output row",
                      .columnTitle = format.isPacked() ? "input block" : "input",
                      .legendTitle = !format.isPacked() && coloring == GridColoring::LargestWeight
                                         ? "|w|"
                                         : toQString(nameIn(kGridColorings, coloring))};
    layout.rows = ceilDiv(blocks.count(), layout.columns);
    layout.missingAtEnd = layout.rows * layout.columns - blocks.count();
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
        layout.indexCount = coloring == GridColoring::OutputRow ? blocks.rows : blocks.blocksPerRow;
    } else if (coloring == GridColoring::BlockRead) {
        layout.scale = CellScale::Match;
    }
    return layout;
}

ReducedCells BlockValues::overviewOf(std::size_t grid, const Progress& progress) const {
    const std::scoped_lock lock(surveying_);
    if (overviews_.empty()) {
        overviews_ = survey(progress);
    }
    return overviews_[grid];
}

std::vector<ReducedCells> BlockValues::survey(const Progress& progress) const {
    std::vector<ReducedCells> overviews;
    for (std::size_t grid = 0; grid < placements.size(); ++grid) {
        const Tiling tiling = overviewTiling(layoutOf(grid));
        overviews.push_back({tiling, std::vector<float>(tiling.rows.count() * tiling.columns.count())});
    }
    const BlockGrid blocks = storage.grid();
    for (BlockIndex block; block.row < blocks.rows; ++block.row) {
        for (block.block = 0; block.block < blocks.blocksPerRow; ++block.block) {
            progress.throwIfCancelled();
            const float value = valueOf(block);
            for (std::size_t grid = 0; grid < placements.size(); ++grid) {
                raiseTile(overviews[grid], placements[grid].cellOf(block), value);
            }
        }
    }
    const CellRange range = rangeOfFinite(overviews.front().values);
    for (ReducedCells& overview : overviews) {
        overview.range = range;
    }
    return overviews;
}

}  // namespace quantlens
