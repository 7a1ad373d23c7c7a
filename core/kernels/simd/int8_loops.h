#pragma once

#include "core/kernels/simd/int8_dot.h"
#include "core/kernels/simd/tile_supply.h"

/// Packed weights times int8 activations. One row takes its codes straight from the tiles, a few rows share them in
/// registers, and many rows share them in a panel.
namespace quantlens::simd {

/// Adds the products of a run with all of the panel's rows to `sums`, which are those of the run's first band.
using RunProducts = void (*)(TileRun run, const Panel& panel, const RoundedSlab* x, std::int64_t rowStride,
                             float* sums);

template <class V, const Format& F>
[[gnu::flatten]] void addOneRowProducts(TileRun run, const Panel& /*panel*/, const RoundedSlab* x,
                                        std::int64_t /*rowStride*/, float* sums) {
    forEachTile<F>(run, [&](const std::byte* tile, const std::byte* ahead, std::int64_t band, std::int64_t firstSlab) {
        auto* bandSums = reinterpret_cast<typename V::Floats*>(sums) + band * V::kParts;
        typename V::Floats totals[V::kParts];
        unrolled<V::kParts>([&]<int Part>() { totals[Part] = bandSums[Part]; });
        forEachSlab<V, F>(tile, ahead, [&](const auto& slab) {
            addSlabProducts<V, int8LoopOf<V>(F), 1, V::kParts>(slab, afresh<V>(x) + firstSlab++, 0, totals, 0);
        });
        unrolled<V::kParts>([&]<int Part>() { bandSums[Part] = totals[Part]; });
    });
}

/// One vector's worth of a slab, held in registers.
template <class V, SlabShape Shape>
struct HeldSlab {
    typename V::Words quads[kSlabQuads];
    typename V::Floats scales[Shape.groups];
    typename V::Floats offsets[Shape.groups];

    template <int Quad>
    [[nodiscard]] typename V::Words codes(int /*vector*/) const {
        return quads[Quad];
    }
    template <int Group>
    [[nodiscard]] typename V::Floats scale(int /*vector*/) const {
        return scales[Group];
    }
    template <int Group>
    [[nodiscard]] typename V::Floats offset(int /*vector*/) const {
        return offsets[Group];
    }
};

template <class V, const Format& F>
[[gnu::flatten]] void addFewRowsProducts(TileRun run, const Panel& panel, const RoundedSlab* x, std::int64_t rowStride,
                                         float* sums) {
    constexpr SlabShape kShape = slabShapeOf(F);
    const std::int64_t bandVectors = panel.rows * V::kParts;
    forEachTile<F>(run, [&](const std::byte* tile, const std::byte* ahead, std::int64_t band, std::int64_t firstSlab) {
        auto* const bandSums = reinterpret_cast<typename V::Floats*>(sums) + band * bandVectors;
        forEachSlab<V, F>(tile, ahead, [&](const auto& slab) {
#pragma GCC unroll 2
            for (int part = 0; part < V::kParts; ++part) {
                HeldSlab<V, kShape> held;
                unrolled<kShape.groups>([&]<int Group>() {
                    held.scales[Group] = slab.template scale<Group>(part);
                    if constexpr (kShape.hasOffset) {
                        held.offsets[Group] = slab.template offset<Group>(part);
                    }
                });
                unrolled<kSlabQuads>(
                    [&]<int Quad>() { held.quads[Quad] = V::pinned(slab.template codes<Quad>(part)); });
                const RoundedSlab* inputs = afresh<V>(x) + firstSlab;
                auto* sum = bandSums + part;
                do {
                    addSlabProducts<V, int8LoopOf<V>(F), 1, 1>(held, inputs, 0, sum, 0);
                    inputs += rowStride;
                    sum += V::kParts;
                } while (sum < bandSums + bandVectors);
            }
            ++firstSlab;
        });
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
            addSlabProducts<V, Loop, Rows, V::kInt8Bands * V::kParts>(current, x + slab, rowStride, bandSums,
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
        // Measured on AVX2, where whole-byte codes gain least from a panel.
        constexpr int kFewRows = codeRangeOf(F).largest > 127 ? 12 : 6;
        if (call.rows <= kFewRows) {
            const RunProducts addProducts = call.rows == 1 ? addOneRowProducts<V, F> : addFewRowsProducts<V, F>;
            multiplyInt8Runs<V>(kCodec<V, F>, addProducts, call, cells, scratch);
            return;
        }
    }
    multiplyInt8Panels<V, int8LoopOf<V>(F)>(kCodec<V, F>, call, cells, scratch);
}

}  // namespace quantlens::simd
