#pragma once

#include "core/kernels/simd/int8_activation.h"

/// One slab of packed weights times int8 activations.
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
inline void dotChain(const Slabs& weights, const RoundedSlab* x, std::int64_t rowStride,
                     typename V::Words (&sums)[Rows][Vectors]) {
    using Words = typename V::Words;
    unrolled<Loop.chainQuads>([&]<int Step>() {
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
inline void addSlabProducts(const Slabs& weights, const RoundedSlab* x, std::int64_t rowStride,
                            typename V::Floats* sums, std::int64_t bandStride) {
    using Floats = typename V::Floats;
    constexpr int kChains = kSlabQuads / Loop.slab.groups / Loop.chainQuads;
    unrolled<Loop.slab.groups>([&]<int Group>() {
        typename V::Words dots[Rows][Vectors];
        unrolled<kChains>([&]<int Chain>() {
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

}  // namespace quantlens::simd
