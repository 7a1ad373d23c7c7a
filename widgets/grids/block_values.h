#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "core/tensor/storage.h"
#include "widgets/canvas/cell_source.h"
#include "widgets/grids/block_placement.h"

namespace quantlens {

enum class GridColoring : std::uint8_t { OutputRow, InputBlock, Scale, LargestWeight, ErrorShare, BlockRead };

inline constexpr std::array<Named<GridColoring>, 6> kGridColorings{{
    {GridColoring::OutputRow, "output row"},
    {GridColoring::InputBlock, "input block"},
    {GridColoring::Scale, "scale"},
    {GridColoring::LargestWeight, "largest |w|"},
    {GridColoring::ErrorShare, "share of the error"},
    {GridColoring::BlockRead, "block read"},
}};

/// Other threads call these two for as long as they like, so they must own what they read.
using BlockErrorShare = std::function<float(BlockIndex)>;
/// The block that a kernel read where it should have read this one. Empty if it matches no block.
using BlockReadInstead = std::function<std::optional<BlockIndex>(BlockIndex)>;

/// The number that colours each block of a weight. The grids share it, so that one pass over the weight serves them
/// all, and so that a block has the same colour in each.
class BlockValues {
public:
    /// One placement for each grid. The two functions are needed only for their colourings.
    BlockValues(Storage weight, std::vector<BlockPlacement> grids, GridColoring by, BlockErrorShare errorShares,
                BlockReadInstead readInstead);

    [[nodiscard]] float valueOf(BlockIndex block) const;
    [[nodiscard]] CellLayout layoutOf(std::size_t grid) const;
    /// The first call makes every grid's overview.
    [[nodiscard]] ReducedCells overviewOf(std::size_t grid, const Progress& progress) const;

    const Storage storage;
    const std::vector<BlockPlacement> placements;
    const GridColoring coloring;
    const BlockReadInstead blocksRead;

private:
    [[nodiscard]] std::vector<ReducedCells> survey(const Progress& progress) const;

    BlockErrorShare errorShares_;
    mutable std::mutex surveying_;
    mutable std::vector<ReducedCells> overviews_;
};

}  // namespace quantlens
