#pragma once

#include "core/kernels/simd/tile_supply.h"

/// Packed weights times one float32 row. With no other row to share a decoded weight, it is cheaper to multiply the
/// codes themselves and scale each group's sum.
namespace quantlens::simd {

/// Adds the run's products to `sums`. `halfSums` has the sum of each 16 inputs.
using ExactRowProducts = void (*)(TileRun run, const float* x, const float* halfSums, float* sums);

template <class V, int Zero, int Index>
inline typename V::Floats levelOf(typename V::Words codes) {
    if constexpr (Zero == 0) {
        return toFloats<V>(byteOf<V, Index>(codes));
    } else if constexpr (Zero == 128) {
        return toFloats<V>(raisedByteOf<V, Index>(codes ^ inEachByte(Zero)));
    } else {
        using Unsigned = typename V::UnsignedOctets;
        return toFloats<V>(raisedByteOf<V, Index>(
            reinterpret_cast<typename V::Words>(reinterpret_cast<Unsigned>(codes) - std::uint8_t{Zero})));
    }
}

template <class V, const Format& F, class Packed>
inline void addExactSlab(const Packed& slab, const float* x, const float* halfSums, typename V::Floats* sums) {
    using Floats = typename V::Floats;
    constexpr SlabShape kShape = slabShapeOf(F);
    constexpr int kZero = codeRangeOf(F).zero;
    constexpr int kGroupQuads = kSlabQuads / kShape.groups;
    // Four independent sums in all hide the latency of adding.
    constexpr int kWays = 4 / V::kParts;
    unrolled<kShape.groups>([&]<int Group>() {
        Floats ways[V::kParts][kWays];
        unrolled<kGroupQuads>([&]<int Step>() {
            constexpr int kQuad = Group * kGroupQuads + Step;
            typename V::Words codes[V::kParts];
            unrolled<V::kParts>([&]<int Part>() { codes[Part] = slab.template codes<kQuad>(Part); });
            unrolled<4>([&]<int Index>() {
                const Floats input = splat<V>(x[4 * kQuad + Index]);
#pragma GCC unroll 4
                for (int part = 0; part < V::kParts; ++part) {
                    const Floats level = levelOf<V, kZero, Index>(codes[part]);
                    Floats& way = ways[part][Index % kWays];
                    way = V::pinned(Step == 0 && Index < kWays ? level * input : V::fma(level, input, way));
                }
            });
        });
#pragma GCC unroll 4
        for (int part = 0; part < V::kParts; ++part) {
            unrolled<kWays - 1>([&]<int Way>() { ways[part][0] += ways[part][Way + 1]; });
            const Floats dot = ways[part][0] * (kZero == 0 ? 1.0F : 0x1p-24F);
            if constexpr (kShape.hasOffset) {
                const float inputSum = kShape.groups == 1 ? halfSums[0] + halfSums[1] : halfSums[Group];
                sums[part] +=
                    V::fma(dot, slab.template scale<Group>(part), slab.template offset<Group>(part) * inputSum);
            } else {
                sums[part] = V::fma(dot, slab.template scale<Group>(part), sums[part]);
            }
        }
    });
}

template <class V, const Format& F>
[[gnu::flatten]] void addExactRowProducts(TileRun run, const float* x, const float* halfSums, float* sums) {
    forEachTile<F>(run, [&](const std::byte* tile, const std::byte* ahead, std::int64_t band, std::int64_t firstSlab) {
        forEachSlab<V, F>(tile, ahead, [&](const auto& slab) {
            addExactSlab<V, F>(slab, afresh<V>(x) + firstSlab * kSlabSize, halfSums + 2 * firstSlab,
                               reinterpret_cast<typename V::Floats*>(sums) + band * V::kParts);
            ++firstSlab;
        });
    });
}

/// Returns false, having written nothing, for a row that this way cannot sum well: one too long for a single float32
/// total, or with an input so large that a raised level would overflow.
template <class V>
[[gnu::noinline]] bool multiplyExactRow(const TileCodec& codec, ExactRowProducts addProducts, const KernelCall& call,
                                        Rectangle cells, Scratch& scratch) {
    using Floats = typename V::Floats;
    constexpr std::int64_t kLongestRow = 65536;
    constexpr float kLargestTotal = 0x1p90F;
    if (call.in > kLongestRow) {
        return false;
    }
    const auto* x = static_cast<const float*>(call.x);
    auto* halfSums = reinterpret_cast<float*>(scratch.panel);
    Floats total{};
    for (std::int64_t half = 0; half < call.in / 16; ++half) {
        Floats sum{};
        unrolled<V::kParts>([&]<int Part>() {
            const auto inputs = load<Floats>(x + 16 * half + Part * V::kLanes);
            sum += inputs;
            total += magnitude<V>(inputs);
        });
        halfSums[half] = sumOfLanes<V>(sum);
    }
    if (!(sumOfLanes<V>(total) < kLargestTotal)) {
        return false;
    }
    sweepRuns<V>(codec, call, cells, scratch, [&](TileRun run, const Panel& panel, float* sums) {
        addProducts(run, x + panel.firstColumn, halfSums + panel.firstColumn / 16, sums);
    });
    return true;
}

}  // namespace quantlens::simd
