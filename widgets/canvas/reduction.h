#pragma once

#include <vector>

#include "core/support/progress.h"
#include "widgets/canvas/cell_source.h"

/// From many cells to few numbers. Nothing here touches the screen, and all of it runs off the UI thread.
namespace quantlens {

/// The cells [first, end) of one axis, in runs of `step`. The last run may be short.
struct CellRuns {
    std::int64_t first = 0;
    std::int64_t end = 0;
    std::int64_t step = 1;

    [[nodiscard]] std::int64_t cells() const { return end - first; }
    [[nodiscard]] std::int64_t count() const { return (cells() + step - 1) / step; }

    friend bool operator==(const CellRuns&, const CellRuns&) = default;
};

/// A rectangle of cells, cut into tiles.
struct Tiling {
    CellRuns rows;
    CellRuns columns;

    friend bool operator==(const Tiling&, const Tiling&) = default;
};

/// One number for each tile, row by row.
struct ReducedCells {
    Tiling tiling;
    std::vector<float> values;
    CellRange range{};
};

/// Each tile's largest magnitude. NaN counts as larger than Inf.
ReducedCells largestOfTiles(const CellSource& source, const Tiling& tiling, const Progress& progress);
/// The same from an overview of the whole matrix. The tiles grow to hold whole tiles of the overview.
ReducedCells largestOfTiles(const ReducedCells& overview, const Tiling& tiling, const Progress& progress);
/// One cell of each tile.
ReducedCells sampleOfTiles(const CellSource& source, const Tiling& tiling, const Progress& progress);

/// Tiles over a whole matrix that are few enough to keep, and fine enough for any screen.
Tiling overviewTiling(const CellLayout& layout);

}  // namespace quantlens
