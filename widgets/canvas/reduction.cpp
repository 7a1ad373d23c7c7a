#include "widgets/canvas/reduction.h"

#include <algorithm>
#include <cmath>

#include "core/support/arithmetic.h"
#include "core/support/magnitude.h"

namespace quantlens {
namespace {

/// Four megabytes.
constexpr std::int64_t kOverviewTiles = std::int64_t{1} << 20;
constexpr std::int64_t kCellsPerRead = 4096;

template <class Read>
ReducedCells reduceRows(const Read& read, const Tiling& tiling, const Progress& progress) {
    const auto& [rows, columns] = tiling;
    ReducedCells reduced{tiling, std::vector<float>(rows.count() * columns.count())};
    std::vector<float> buffer(kCellsPerRead);

    for (std::int64_t row = rows.first; row < rows.end; ++row) {
        float* tile = &reduced.values[(row - rows.first) / rows.step * columns.count()];
        std::int64_t leftInTile = columns.step;
        for (std::int64_t column = columns.first; column < columns.end; column += kCellsPerRead) {
            progress.throwIfCancelled();
            std::span<float> values(buffer.data(), std::min(kCellsPerRead, columns.end - column));
            read(Cell{row, column}, values);
            for (const float value : values) {
                *tile = largerMagnitude(*tile, value);
                if (--leftInTile == 0) {
                    ++tile;
                    leftInTile = columns.step;
                }
            }
        }
    }
    reduced.range = rangeOfFinite(reduced.values);
    return reduced;
}

CellRuns inOverviewTiles(const CellRuns& runs, const CellRuns& overview) {
    const std::int64_t step = ceilDiv(runs.step, overview.step);
    return {runs.first / overview.step / step * step, ceilDiv(runs.end, overview.step), step};
}

CellRuns inSourceCells(const CellRuns& runs, const CellRuns& overview) {
    return {runs.first * overview.step, std::min(runs.end * overview.step, overview.end), runs.step * overview.step};
}

/// A fixed place in each tile would beat against the period of the blocks, and show stripes that are not there.
std::int64_t scatteredCell(const CellRuns& runs, std::int64_t run, std::uint64_t noise) {
    const std::int64_t first = runs.first + run * runs.step;
    return first + static_cast<std::int64_t>(noise % std::min(runs.step, runs.end - first));
}

}  // namespace

ReducedCells largestOfTiles(const CellSource& source, const Tiling& tiling, const Progress& progress) {
    return reduceRows([&](Cell first, std::span<float> values) { source.read(first, values); }, tiling, progress);
}

ReducedCells largestOfTiles(const ReducedCells& overview, const Tiling& tiling, const Progress& progress) {
    const Tiling& whole = overview.tiling;
    const auto read = [&](Cell first, std::span<float> values) {
        std::copy_n(&overview.values[first.row * whole.columns.count() + first.column], values.size(), values.begin());
    };
    ReducedCells reduced = reduceRows(
        read, {inOverviewTiles(tiling.rows, whole.rows), inOverviewTiles(tiling.columns, whole.columns)}, progress);
    reduced.tiling = {inSourceCells(reduced.tiling.rows, whole.rows),
                      inSourceCells(reduced.tiling.columns, whole.columns)};
    return reduced;
}

ReducedCells sampleOfTiles(const CellSource& source, const Tiling& tiling, const Progress& progress) {
    const auto& [rows, columns] = tiling;
    const std::int64_t width = columns.count();
    ReducedCells reduced{tiling, std::vector<float>(rows.count() * width)};
    for (std::int64_t y = 0; y < rows.count(); ++y) {
        progress.throwIfCancelled();
        for (std::int64_t x = 0; x < width; ++x) {
            std::uint64_t noise = ((rows.first / rows.step + y) << 32) + columns.first / columns.step + x;
            noise *= 0x9E3779B97F4A7C15U;
            noise = (noise ^ (noise >> 29U)) * 0xBF58476D1CE4E5B9U;
            float& value = reduced.values[y * width + x];
            source.read({scatteredCell(rows, y, noise >> 40U), scatteredCell(columns, x, noise >> 16U)}, {&value, 1});
            value = std::abs(value);
        }
    }
    reduced.range = rangeOfFinite(reduced.values);
    return reduced;
}

void raiseTile(ReducedCells& reduced, Cell cell, float value) {
    const auto& [rows, columns] = reduced.tiling;
    const std::int64_t row = (cell.row - rows.first) / rows.step;
    float& tile = reduced.values[row * columns.count() + (cell.column - columns.first) / columns.step];
    tile = largerMagnitude(tile, value);
}

CellRange rangeOfFinite(std::span<const float> magnitudes) {
    float largest = 0;
    double sum = 0;
    for (const float magnitude : magnitudes) {
        if (std::isfinite(magnitude)) {
            largest = std::max(largest, magnitude);
            sum += magnitude;
        }
    }
    return {largest, static_cast<float>(sum / static_cast<double>(magnitudes.size()))};
}

Tiling overviewTiling(const CellLayout& layout) {
    Tiling tiling{{0, layout.rows}, {0, layout.columns}};
    while (tiling.rows.count() * tiling.columns.count() > kOverviewTiles) {
        (tiling.rows.count() > tiling.columns.count() ? tiling.rows : tiling.columns).step *= 2;
    }
    return tiling;
}

}  // namespace quantlens
