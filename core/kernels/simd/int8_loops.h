#pragma once

#include "core/kernels/simd/int8_dot.h"
#include "core/kernels/simd/tile_supply.h"

/// Packed weights times int8 activations. A few rows take their codes straight from the tiles, and many rows share them
/// in a panel.
namespace quantlens::simd {

/// Adds the products of a run with all of the panel's rows to `sums`, which are those of the run's first band.
using RunProducts = void (*)(TileRun run, const Panel& panel, const RoundedSlab* x, std::int64_t rowStride,
                             float* sums);

template <class V, const Format& F, int Rows>
[[gnu::flatten, gnu::noinline]] void addTileProducts(TileRun run, const RoundedSlab* x, std::int64_t rowStride,
                                                     float* sums, std::int64_t bandStride) {
    forEachTile<F>(run, [&](const std::byte* tile, const std::byte* ahead, std::int64_t band, std::int64_t firstSlab) {
        auto* bandSums = reinterpret_cast<typename V::Floats*>(sums + band * bandStride);
        forEachSlab<V, F>(tile, ahead, [&](const auto& slab) {
            addSlabProducts<V, int8LoopOf<V>(F), Rows, V::kParts>(slab, afresh<V>(x) + firstSlab++, rowStride,
                                                                  afresh<V>(bandSums), 0);
        });
    });
}

/// How many rows share one reading of a tile. The loop over a tile is unrolled, and a long one soon outgrows the CPU's
/// cache of decoded instructions.
consteval int rowsPerTileReading(const Format& format) {
    if (format.blockSize <= 2 * kSlabSize) {
        return 4;
    }
    return format.field(Role::Code).slices[1].width == 0 && format.levels.empty() ? 3 : 2;
}

/// Where unpacking costs little more than a load, doing it again beats storing a panel. Measured on AVX2.
consteval int mostRowsWithoutPanel(const Format& format) {
    const Field& codes = format.field(Role::Code);
    const bool isCheap = format.blockSize == kSlabSize && codes.slices[1].width == 0;
    return rowsPerTileReading(format) * (isCheap ? codes.width() / 2 : 1);
}

template <class V, const Format& F>
void addRunProducts(TileRun run, const Panel& panel, const RoundedSlab* x, std::int64_t rowStride, float* sums) {
    forRowGroups<rowsPerTileReading(F)>(panel.rows, [&]<int Rows>(std::int64_t row) {
        addTileProducts<V, F, Rows>(run, x + row * rowStride, rowStride, sums + row * kTileRows, panel.bandStride);
    });
}

template <class V>
[[gnu::noinline]] void multiplyInt8Runs(const TileCodec& codec, RunProducts addProducts, const KernelCall& call,
                                        Rectangle cells, Scratch& scratch) {
    sweepRuns<V>(codec, call, cells, scratch, [&](TileRun run, const Panel& panel, float* sums) {
        const RoundedChunk chunk = roundedChunkAt(call.rows, call.in, panel.firstRow, panel.firstColumn);
        addProducts(run, panel, static_cast<const RoundedSlab*>(call.x) + chunk.firstSlab, chunk.rowStride, sums);
    });
}

template <class V, Int8Loop Loop, int Rows>
[[gnu::flatten, gnu::noinline]] void addPanelProducts(const Panel& panel, const Slab<V, Loop.slab>* weights,
                                                      const RoundedSlab* x, std::int64_t rowStride, float* sums) {
    const std::int64_t slabs = panel.columns / kSlabSize;
    const std::int64_t bandStride = panel.bandStride / V::kLanes;
    for (std::int64_t band = 0, bands = panel.bands; band < bands; band += V::kInt8Bands) {
        auto* bandSums = reinterpret_cast<typename V::Floats*>(sums) + band * bandStride;
        for (std::int64_t slab = 0; slab < slabs; ++slab) {
            const UnpackedSlabs<V, Loop.slab> current{weights + band * slabs + slab, slabs};
            addSlabProducts<V, Loop, Rows, V::kInt8Bands * V::kParts>(current, x + slab, rowStride, afresh<V>(bandSums),
                                                                      bandStride);
        }
    }
}

template <class V, Int8Loop Loop>
[[gnu::noinline]] void multiplyInt8Panels(const TileCodec& codec, const KernelCall& call, Rectangle cells,
                                          Scratch& scratch) {
    // Several chains to a group take a second set of registers.
    constexpr int kRows = Loop.chainQuads * Loop.slab.groups < kSlabQuads ? V::kInt8Rows - 1 : V::kInt8Rows;
    constexpr std::int64_t kNarrowest = V::kInt8Bands * kTileRows;
    // With few rows, short turns of unpacking and multiplying let the weight's prefetches overlap the arithmetic.
    const Blocking blocking = call.rows < 16 ? Blocking{sweepOutsFor<V>(call), kMaxBlockSize, kNarrowest}
                                             : Blocking{sweepOutsFor<V>(call), kMostColumns, kRectangleOutStep};
    auto* weights = reinterpret_cast<Slab<V, Loop.slab>*>(scratch.panel);
    sweep<V, V::kInt8Bands>(call, cells, blocking, scratch, [&](const Panel& panel) {
        for (std::int64_t band = 0; band < panel.bands; ++band) {
            codec.unpack(tilesOf<V>(codec, call, panel, band, scratch),
                         reinterpret_cast<std::byte*>(weights + band * (panel.columns / kSlabSize)));
        }
        const RoundedChunk chunk = roundedChunkAt(call.rows, call.in, panel.firstRow, panel.firstColumn);
        const RoundedSlab* x = static_cast<const RoundedSlab*>(call.x) + chunk.firstSlab;
        forRowGroups<kRows>(panel.rows, [&]<int Rows>(std::int64_t row) {
            addPanelProducts<V, Loop, Rows>(panel, weights, x + row * chunk.rowStride, chunk.rowStride,
                                            panel.sums + row * kTileRows);
        });
    });
}

template <class V, const Format& F>
void int8Kernel(const KernelCall& call, Rectangle cells, std::byte* memory) {
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    if constexpr (kIsReadDirectly<F>) {
        if (call.rows <= mostRowsWithoutPanel(F)) {
            multiplyInt8Runs<V>(kCodec<V, F>, addRunProducts<V, F>, call, cells, scratch);
            return;
        }
    }
    multiplyInt8Panels<V, int8LoopOf<V>(F)>(kCodec<V, F>, call, cells, scratch);
}

}  // namespace quantlens::simd
