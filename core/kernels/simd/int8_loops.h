#pragma once

#include "core/kernels/simd/int8_activation.h"
#include "core/kernels/simd/tile_supply.h"

/// Packed weights times int8 activations.
namespace quantlens::simd {

/// What the int8 loops are compiled for. Formats that agree on it share them.
struct Int8Loop {
    SlabShape slab;
    int chainQuads;
    bool isCentred;
    /// The part of the centre that is not the format's own zero, and so goes back in through the offset.
    int excessCentre;
    bool hasWideCodes;
};

template <class V>
consteval Int8Loop int8LoopOf(const Format& format) {
    const DotPlan plan = dotPlanOf<V>(format);
    return {slabShapeOf(format), plan.chainQuads, plan.startFactor != 0, plan.centre - codeRangeOf(format).zero,
            codeRangeOf(format).largest > 127};
}

/// Sums one chain's products for `Rows` rows and `Vectors` vectors of outputs.
template <class V, Int8Loop Loop, int Chain, int Rows, int Vectors, class Slabs>
QUANTLENS_INLINE inline void dotChain(const Slabs& weights, const RoundedSlab* x, std::int64_t rowStride,
                                      typename V::Words (&sums)[Rows][Vectors]) {
    using Words = typename V::Words;
    unrolled<Loop.chainQuads>([&]<int Step>() QUANTLENS_INLINE {
        constexpr int kQuad = Chain * Loop.chainQuads + Step;
        Words codes[Vectors];
#pragma GCC unroll 4
        for (int vector = 0; vector < Vectors; ++vector) {
            codes[vector] = weights.template codes<kQuad>(vector);
        }
#pragma GCC unroll 8
        for (int row = 0; row < Rows; ++row) {
            const Words inputs = splatWord<V>(x[row * rowStride].quads[kQuad]);
            const Words start = Loop.isCentred ? splatWord<V>(x[row * rowStride].chainStarts[Chain]) : Words{};
#pragma GCC unroll 4
            for (int vector = 0; vector < Vectors; ++vector) {
                sums[row][vector] =
                    V::template dot<Loop.hasWideCodes>(Step == 0 ? start : sums[row][vector], codes[vector], inputs);
            }
        }
    });
}

/// Adds one slab's products to `sums`, which is laid out as a Panel's, with `bandStride` counted in vectors.
template <class V, Int8Loop Loop, int Rows, int Vectors, class Slabs>
QUANTLENS_INLINE inline void addSlabProducts(const Slabs& weights, const RoundedSlab* x, std::int64_t rowStride,
                                             typename V::Floats* sums, std::int64_t bandStride) {
    using Floats = typename V::Floats;
    constexpr int kChains = kSlabQuads / Loop.slab.groups / Loop.chainQuads;
    unrolled<Loop.slab.groups>([&]<int Group>() QUANTLENS_INLINE {
        typename V::Words dots[Rows][Vectors];
        unrolled<kChains>([&]<int Chain>() QUANTLENS_INLINE {
            typename V::Words chains[Rows][Vectors];
            dotChain<V, Loop, Group * kChains + Chain>(weights, x, rowStride, chains);
#pragma GCC unroll 32
            for (int cell = 0; cell < Rows * Vectors; ++cell) {
                auto& dot = dots[cell / Vectors][cell % Vectors];
                dot = V::addWidened(Chain == 0 ? typename V::Words{} : dot, chains[cell / Vectors][cell % Vectors]);
            }
        });
#pragma GCC unroll 4
        for (int vector = 0; vector < Vectors; ++vector) {
            const Floats scale = weights.template scale<Group>(vector);
            Floats offset{};
            if constexpr (Loop.slab.hasOffset) {
                offset = weights.template offset<Group>(vector);
                offset = Loop.excessCentre == 0 ? offset : V::fma(scale, splat<V>(Loop.excessCentre), offset);
            }
#pragma GCC unroll 8
            for (int row = 0; row < Rows; ++row) {
                const RoundedSlab& inputs = x[row * rowStride];
                Floats& sum = sums[vector / V::kParts * bandStride + row * V::kParts + vector % V::kParts];
                Floats total = sum;
                if constexpr (Loop.slab.hasOffset) {
                    total =
                        V::fma(offset, splat<V>(Loop.slab.groups == 1 ? inputs.sum : inputs.halfSums[Group]), total);
                }
                sum = V::fma(toFloats<V>(dots[row][vector]), scale * inputs.step, total);
            }
        }
    });
}

/// One row has nobody to share an unpacked slab with, so it takes the codes straight from the tiles.
template <class V, const Format& F>
[[gnu::flatten]] void addRowProducts(TileRun run, const RoundedSlab* x, float* sums) {
    typename V::Floats totals[V::kParts];
    std::memcpy(totals, sums, sizeof(totals));
    forEachSlab<V, F>(run, [&](const auto& slab) QUANTLENS_INLINE {
        addSlabProducts<V, int8LoopOf<V>(F), 1, V::kParts>(slab, x++, 0, totals, 0);
    });
    std::memcpy(sums, totals, sizeof(totals));
}

using RowProducts = void (*)(TileRun, const RoundedSlab*, float*);

template <class V>
void multiplyInt8Row(const TileCodec& codec, RowProducts addProducts, const KernelCall& call, Rectangle cells,
                     Scratch& scratch) {
    const std::int64_t columns =
        call.weight.order == BlockOrder::RowInterleaved ? TUNE(RCOLS, kMostColumns) : TUNE(CCOLS, 256);
    sweep<V, 1>(call, cells, {sweepOutsFor<V>(call), columns, kTileRows}, scratch, [&](const Panel& panel) {
        addProducts(tilesOf<V>(codec, call, panel, 0, scratch),
                    static_cast<const RoundedSlab*>(call.x) + panel.firstColumn / kSlabSize, panel.sums);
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
void multiplyInt8Rows(const TileCodec& codec, const KernelCall& call, Rectangle cells, Scratch& scratch) {
    // Several chains to a group take a second set of registers.
    constexpr int kRows = Loop.chainQuads * Loop.slab.groups < kSlabQuads ? V::kInt8Rows - 1 : V::kInt8Rows;
    constexpr std::int64_t kNarrowest = V::kInt8Bands * kTileRows;
    const bool isFew = call.rows < TUNE(FEW, 16);
    const Blocking blocking{sweepOutsFor<V>(call), isFew ? TUNE(FCOLS, 256) : TUNE(MCOLS, 1024),
                            isFew ? kNarrowest : TUNE(MOUTS, 64)};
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
    if (call.rows == 1) {
        multiplyInt8Row<V>(kCodec<V, F>, addRowProducts<V, F>, call, cells, scratch);
    } else {
        multiplyInt8Rows<V, int8LoopOf<V>(F)>(kCodec<V, F>, call, cells, scratch);
    }
}

}  // namespace quantlens::simd
