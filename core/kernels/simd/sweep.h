#pragma once

#include <algorithm>

#include "core/kernels/kernel_call.h"
#include "core/kernels/simd/vectors.h"
#include "core/support/arithmetic.h"

namespace quantlens::simd {

/// The most columns that a loop takes from a band at once.
inline constexpr std::int64_t kMostColumns = 1024;

struct alignas(64) Scratch {
    /// Unfinished outputs, as [band][row][16].
    float sums[kMostRectangleRows * 256];
    /// Weights in the form that the inner loop takes.
    std::byte panel[256 << 10];
    /// One band on its way there: as slabs or dense rows, as tiles, and as the whole blocks of a short band.
    std::byte unpacked[kTileRows * kMostColumns * sizeof(float)];
    std::byte tiles[kTileRows * kMostColumns * 2];
    std::byte blocks[kTileRows * kMostColumns * 2];
};
static_assert(sizeof(Scratch) <= kScratchBytes);

/// How a rectangle is cut. The outputs of a sweep are finished together, a chunk of columns at a time, and within a
/// chunk a panel at a time.
struct Blocking {
    std::int64_t sweepOuts;
    std::int64_t columns;
    std::int64_t panelOuts;
};

/// One step of a sweep: add the products of these weights with all of the rectangle's rows to `sums`.
struct Panel {
    std::int64_t firstOut;
    /// A multiple of the sweep's `BandStep`, so the last bands may lie past the weight's end.
    std::int64_t bands;
    std::int64_t firstColumn;
    std::int64_t columns;
    std::int64_t firstRow;
    std::int64_t rows;
    float* sums;
    /// Floats between one band's sums and the next one's.
    std::int64_t bandStride;
};

/// The one outer loop. `RowStep` pads the rows of the sums, for a body that works on whole groups of rows.
template <class V, int BandStep, int RowStep = 1, class Body>
inline void sweep(const KernelCall& call, Rectangle cells, Blocking blocking, Scratch& scratch, const Body& body) {
    constexpr std::int64_t kOutStep = std::int64_t{BandStep} * kTileRows;
    const std::int64_t rows = cells.endRow - cells.firstRow;
    const std::int64_t bandStride = roundUp(rows, RowStep) * kTileRows;
    const std::int64_t outsThatFit =
        std::ssize(scratch.sums) / bandStride * kTileRows / kRectangleOutStep * kRectangleOutStep;
    const std::int64_t sweepOuts = std::min(std::max(blocking.sweepOuts, blocking.panelOuts), outsThatFit);
    for (std::int64_t firstOut = cells.firstOut; firstOut < cells.endOut; firstOut += sweepOuts) {
        const std::int64_t outs = std::min(sweepOuts, cells.endOut - firstOut);
        const std::int64_t bands = ceilDiv(outs, kOutStep) * BandStep;
        std::memset(scratch.sums, 0, bands * bandStride * sizeof(float));
        for (std::int64_t column = 0; column < call.in; column += blocking.columns) {
            for (std::int64_t band = 0; band < bands; band += blocking.panelOuts / kTileRows) {
                body(Panel{firstOut + band * kTileRows, std::min(blocking.panelOuts / kTileRows, bands - band), column,
                           std::min(blocking.columns, call.in - column), cells.firstRow, rows,
                           scratch.sums + band * bandStride, bandStride});
            }
        }
        for (std::int64_t row = 0; row < rows; ++row) {
            float* y = call.y + (cells.firstRow + row) * call.out + firstOut;
            const float* sums = scratch.sums + row * kTileRows;
            for (std::int64_t band = 0; band < outs / kTileRows; ++band) {
                std::memcpy(y + band * kTileRows, sums + band * bandStride, kTileRows * sizeof(float));
            }
            if (outs % kTileRows != 0) {
                std::memcpy(y + outs - outs % kTileRows, sums + outs / kTileRows * bandStride,
                            outs % kTileRows * sizeof(float));
            }
        }
    }
}

}  // namespace quantlens::simd
