#pragma once

#include "widgets/canvas/cell_source.h"

/// From many cells to few numbers. Nothing here touches the screen, and all of it runs off the UI thread.
namespace quantlens {

/// Each tile's largest magnitude. NaN counts as larger than Inf.
ReducedCells largestOfTiles(const CellSource& source, const Tiling& tiling, const Progress& progress);
/// The same from an overview of the whole matrix. The tiles grow to hold whole tiles of the overview.
ReducedCells largestOfTiles(const ReducedCells& overview, const Tiling& tiling, const Progress& progress);
/// One cell of each tile.
ReducedCells sampleOfTiles(const CellSource& source, const Tiling& tiling, const Progress& progress);

/// Raises the tile that holds a cell to the value's magnitude, for a pass that meets the cells in no order.
void raiseTile(ReducedCells& reduced, Cell cell, float value);
CellRange rangeOfFinite(std::span<const float> magnitudes);

/// Tiles over a whole matrix that are few enough to keep, and fine enough for any screen.
Tiling overviewTiling(const CellLayout& layout);

}  // namespace quantlens
