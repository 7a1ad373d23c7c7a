#pragma once

#include "core/kernels/simd/sweep.h"

/// The float32 matmul loop for many rows, which every format reaches through a decoded panel.
namespace quantlens::simd {

/// Short enough that a band of the panel and a group of rows share L1, and that a float32 sum stays accurate.
inline constexpr std::int64_t kFloatColumns = 256;
inline constexpr std::int64_t kFloatBandSize = kFloatColumns * kTileRows;

/// `weights` is [band][kFloatColumns][16].
template <class V, int Rows>
[[gnu::flatten, gnu::noinline]] void addFloatProducts(const Panel& panel, const float* weights, const float* x,
                                                      std::int64_t rowStride, float* sums) {
    using Floats = typename V::Floats;
    constexpr int kVectors = V::kFloatBands * V::kParts;
    const std::int64_t columns = panel.columns;
    for (std::int64_t band = 0; band < panel.bands; band += V::kFloatBands) {
        // The next group's rows are too short for the CPU to see them coming.
        const std::int64_t steps = panel.bands / V::kFloatBands;
        for (std::int64_t row = band / V::kFloatBands; row < Rows; row += steps) {
            for (std::int64_t column = 0; column < columns; column += 16) {
                __builtin_prefetch(x + (Rows + row) * rowStride + column, 0, 2);
            }
        }
        Floats totals[Rows][kVectors] = {};
#pragma GCC unroll 2
        for (std::int64_t column = 0; column < columns; ++column) {
            Floats w[kVectors];
#pragma GCC unroll 4
            for (int vector = 0; vector < kVectors; ++vector) {
                w[vector] = load<Floats>(weights + (band + vector / V::kParts) * kFloatBandSize + column * kTileRows +
                                         vector % V::kParts * V::kLanes);
            }
#pragma GCC unroll 8
            for (int row = 0; row < Rows; ++row) {
                const Floats input = splat<V>(x[row * rowStride + column]);
#pragma GCC unroll 4
                for (int vector = 0; vector < kVectors; ++vector) {
                    totals[row][vector] = V::fma(w[vector], input, totals[row][vector]);
                }
            }
        }
#pragma GCC unroll 32
        for (std::ptrdiff_t cell = 0; cell < Rows * kVectors; ++cell) {
            const std::ptrdiff_t vector = cell % kVectors;
            float* sum = sums + (band + vector / V::kParts) * panel.bandStride + cell / kVectors * kTileRows +
                         vector % V::kParts * V::kLanes;
            store(sum, load<Floats>(sum) + totals[cell / kVectors][vector]);
        }
    }
}

/// `decodeBand(panel, band, weights)` writes the band's weights as [column][16].
template <class V, class DecodeBand>
inline void multiplyFloatPanels(const KernelCall& call, Rectangle cells, std::int64_t sweepOuts, Scratch& scratch,
                                const DecodeBand& decodeBand) {
    // Few rows stay in L1 beside the narrowest panel. Many come from further away, and should serve many outputs.
    const std::int64_t panelOuts = call.rows < 24 ? V::kFloatBands * kTileRows : 128;
    auto* weights = reinterpret_cast<float*>(scratch.panel);
    sweep<V, V::kFloatBands>(call, cells, {sweepOuts, kFloatColumns, panelOuts}, scratch, [&](const Panel& panel) {
        for (std::int64_t band = 0; band < panel.bands; ++band) {
            decodeBand(panel, band, weights + band * kFloatBandSize);
        }
        const float* x = static_cast<const float*>(call.x) + panel.firstRow * call.in + panel.firstColumn;
        forRowGroups<V::kFloatRows>(panel.rows, [&]<int Rows>(std::int64_t row) {
            addFloatProducts<V, Rows>(panel, weights, x + row * call.in, call.in, panel.sums + row * kTileRows);
        });
    });
}

}  // namespace quantlens::simd
