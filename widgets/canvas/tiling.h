#pragma once

#include <cstdint>
#include <vector>

#include "core/support/arithmetic.h"

namespace quantlens {

/// The cells [first, end) of one axis, in runs of `step`. The last run may be short.
struct CellRuns {
    std::int64_t first = 0;
    std::int64_t end = 0;
    std::int64_t step = 1;

    [[nodiscard]] std::int64_t cells() const { return end - first; }
    [[nodiscard]] std::int64_t count() const { return ceilDiv(cells(), step); }

    friend bool operator==(const CellRuns&, const CellRuns&) = default;
};

/// A rectangle of cells, cut into tiles.
struct Tiling {
    CellRuns rows;
    CellRuns columns;

    friend bool operator==(const Tiling&, const Tiling&) = default;
};

/// Of the magnitudes that are finite.
struct CellRange {
    float largest = 0;
    float mean = 0;
};

/// One number for each tile, row by row.
struct ReducedCells {
    Tiling tiling;
    std::vector<float> values;
    CellRange range{};
};

}  // namespace quantlens
