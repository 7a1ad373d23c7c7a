#pragma once

#include "core/kernels/simd/exact_row.h"
#include "core/kernels/simd/float_panel.h"

/// Packed weights times float32 activations.
namespace quantlens::simd {

/// Unpacks one band of a panel, and calls `body<Column>(slab, part, weights)` with each of its columns decoded.
template <class V, SlabShape Shape, class Body>
inline void forEachDecodedColumn(const TileCodec& codec, const KernelCall& call, const Panel& panel, std::int64_t band,
                                 Scratch& scratch, const Body& body) {
    using Floats = typename V::Floats;
    constexpr int kGroupQuads = kSlabQuads / Shape.groups;
    const auto negatedZero = static_cast<float>(-codec.zero);
    // Unpacking is over too soon to hide a prefetch, so it is the decoding that asks for the next tiles.
    const TileRun run = tilesOf<V>(codec, call, panel, band, scratch);
    codec.unpack({run.tiles, run.count, run.tiles, 0}, scratch.unpacked);
    const int slabsLog2 = __builtin_ctz(call.weight.format->blockSize / kSlabSize);
    const std::int64_t slabBytes = kTileRows * call.weight.format->blockBytes >> slabsLog2;
    for (std::int64_t slab = 0, slabs = panel.columns / kSlabSize; slab < slabs; ++slab) {
        const std::byte* ahead =
            run.ahead + (slab >> slabsLog2) * run.aheadStride + (slab & ((1 << slabsLog2) - 1)) * slabBytes;
        for (std::int64_t byte = 0; byte < slabBytes; byte += 64) {
            __builtin_prefetch(ahead + byte);
        }
        const UnpackedSlabs<V, Shape> from{reinterpret_cast<const Slab<V, Shape>*>(scratch.unpacked) + slab, 0};
#pragma GCC unroll 4
        for (int part = 0; part < V::kParts; ++part) {
            unrolled<Shape.groups>([&]<int Group>() {
                const Floats scale = from.template scale<Group>(part);
                // No format has both a zero and an offset.
                Floats offset = scale * negatedZero;
                if constexpr (Shape.hasOffset) {
                    offset = from.template offset<Group>(part);
                }
                unrolled<4 * kGroupQuads>([&]<int Index>() {
                    constexpr int kColumn = Group * 4 * kGroupQuads + Index;
                    const Floats code = toFloats<V>(byteOf<V, kColumn % 4>(from.template codes<kColumn / 4>(part)));
                    body.template operator()<kColumn>(slab, part, V::fma(code, scale, offset));
                });
            });
        }
    }
}

/// For so few rows, decoded weights are used from registers and never stored.
template <class V, SlabShape Shape, int Rows>
[[gnu::flatten]] void multiplyExactRows(const TileCodec& codec, const KernelCall& call, Rectangle cells,
                                        Scratch& scratch) {
    using Floats = typename V::Floats;
    // Independent sums, to hide the latency of adding.
    constexpr int kWays = 4 / Rows;
    sweep<V, 1>(call, cells, {sweepOutsFor<V>(call), kFloatColumns, kTileRows}, scratch, [&](const Panel& panel) {
        const float* x = static_cast<const float*>(call.x) + panel.firstColumn;
        const std::int64_t rowStride = call.in;
        Floats totals[kWays][Rows][V::kParts] = {};
        forEachDecodedColumn<V, Shape>(
            codec, call, panel, 0, scratch, [&]<int Column>(std::int64_t slab, int part, Floats weights) {
#pragma GCC unroll 4
                for (int row = 0; row < Rows; ++row) {
                    Floats& total = totals[Column % kWays][row][part];
                    total = V::pinned(V::fma(weights, splat<V>(x[row * rowStride + slab * kSlabSize + Column]), total));
                }
            });
#pragma GCC unroll 16
        for (int index = 0; index < kWays * Rows * V::kParts; ++index) {
            const int cell = index % (Rows * V::kParts);
            reinterpret_cast<Floats*>(panel.sums)[cell] +=
                totals[index / (Rows * V::kParts)][cell / V::kParts][cell % V::kParts];
        }
    });
}

template <class V, SlabShape Shape>
[[gnu::flatten, gnu::noinline]] void decodeBand(const TileCodec& codec, const KernelCall& call, const Panel& panel,
                                                std::int64_t band, Scratch& scratch, float* __restrict weights) {
    forEachDecodedColumn<V, Shape>(
        codec, call, panel, band, scratch, [&]<int Column>(std::int64_t slab, int part, typename V::Floats column) {
            store(weights + (slab * kSlabSize + Column) * kTileRows + part * V::kLanes, column);
        });
}

template <class V, SlabShape Shape>
[[gnu::noinline]] void multiplyExact(const TileCodec& codec, const KernelCall& call, Rectangle cells,
                                     Scratch& scratch) {
    if (call.rows == 1) {
        multiplyExactRows<V, Shape, 1>(codec, call, cells, scratch);
    } else if (call.rows == 2) {
        multiplyExactRows<V, Shape, 2>(codec, call, cells, scratch);
    } else {
        multiplyFloatPanels<V>(call, cells, sweepOutsFor<V>(call), scratch,
                               [&](const Panel& panel, std::int64_t band, float* weights) {
                                   decodeBand<V, Shape>(codec, call, panel, band, scratch, weights);
                               });
    }
}

template <class V, const Format& F>
void exactKernel(const KernelCall& call, Rectangle cells, std::byte* memory) {
    static_assert(codeRangeOf(F).zero == 0 || !F.has(Role::Minimum));
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    if constexpr (kIsReadDirectly<F>) {
        if (call.rows == 1 && multiplyExactRow<V>(kCodec<V, F>, addExactRowProducts<V, F>, call, cells, scratch)) {
            return;
        }
    }
    multiplyExact<V, slabShapeOf(F)>(kCodec<V, F>, call, cells, scratch);
}

}  // namespace quantlens::simd
