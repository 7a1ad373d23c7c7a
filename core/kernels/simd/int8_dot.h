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

/// Sums one group's products, as floats.
template <class V, Int8Loop Loop, int Group, int Rows, int Vectors, class Slabs>
inline void dotGroup(const Slabs& weights, const RoundedSlab* x, std::int64_t rowStride,
                     typename V::Floats (&sums)[Rows][Vectors]) {
    constexpr int kChains = kSlabQuads / Loop.slab.groups / Loop.chainQuads;
    typename V::Words dots[Rows][Vectors];
    unrolled<kChains>([&]<int Chain>() {
        typename V::Words chains[Rows][Vectors];
        dotChain<V, Loop, Group * kChains + Chain>(weights, x, rowStride, chains);
#pragma GCC unroll 32
        for (int cell = 0; cell < Rows * Vectors; ++cell) {
            auto& dot = dots[cell / Vectors][cell % Vectors];
            dot = V::addWidened(Chain == 0 ? typename V::Words{} : dot, chains[cell / Vectors][cell % Vectors]);
            sums[cell / Vectors][cell % Vectors] = toFloats<V>(dot);
        }
    });
}

/// The same for a slab of two groups, each times its scale, so that the inputs' step is applied once for both.
template <class V, Int8Loop Loop, int Rows, int Vectors, class Slabs>
inline void dotScaledGroups(const Slabs& weights, const RoundedSlab* x, std::int64_t rowStride,
                            typename V::Floats (&sums)[Rows][Vectors]) {
    unrolled<Loop.slab.groups>([&]<int Group>() {
        typename V::Floats dots[Rows][Vectors];
        dotGroup<V, Loop, Group>(weights, x, rowStride, dots);
#pragma GCC unroll 4
        for (int vector = 0; vector < Vectors; ++vector) {
            const typename V::Floats scale = weights.template scale<Group>(vector);
#pragma GCC unroll 8
            for (int row = 0; row < Rows; ++row) {
                auto& sum = sums[row][vector];
                sum = Group == 0 ? V::pinned(dots[row][vector] * scale) : V::fma(dots[row][vector], scale, sum);
            }
        }
    });
}

/// Adds one slab's products to `sums`, which is laid out as a Panel's, with `bandStride` counted in vectors.
template <class V, Int8Loop Loop, int Rows, int Vectors, class Slabs>
inline void addSlabProducts(const Slabs& weights, const RoundedSlab* x, std::int64_t rowStride,
                            typename V::Floats* sums, std::int64_t bandStride) {
    using Floats = typename V::Floats;
    constexpr int kGroups = Loop.slab.groups;
    Floats dots[Rows][Vectors];
    if constexpr (kGroups == 1) {
        dotGroup<V, Loop, 0>(weights, x, rowStride, dots);
    } else {
        dotScaledGroups<V, Loop>(weights, x, rowStride, dots);
    }
    // Whatever is used twice is copied first, or each store to a sum would make the compiler read it again.
    Floats scales[Vectors];
    Floats offsets[Vectors][kGroups];
    unrolled<Vectors * kGroups>([&]<int Index>() {
        constexpr int kVector = Index / kGroups;
        const Floats scale = weights.template scale<Index % kGroups>(kVector);
        scales[kVector] = kGroups == 1 ? scale : splat<V>(1);
        if constexpr (Loop.slab.hasOffset) {
            const Floats offset = weights.template offset<Index % kGroups>(kVector);
            offsets[kVector][Index % kGroups] =
                Loop.excessCentre == 0 ? offset : V::fma(scale, splat<V>(Loop.excessCentre), offset);
        }
    });
#pragma GCC unroll 8
    for (int row = 0; row < Rows; ++row) {
        const RoundedSlab inputs = x[row * rowStride];
#pragma GCC unroll 4
        for (int vector = 0; vector < Vectors; ++vector) {
            Floats& sum = sums[vector / V::kParts * bandStride + row * V::kParts + vector % V::kParts];
            Floats total = sum;
            unrolled<Loop.slab.hasOffset ? kGroups : 0>([&]<int Group>() {
                total =
                    V::fma(offsets[vector][Group], splat<V>(kGroups == 1 ? inputs.sum : inputs.halfSums[Group]), total);
            });
            sum = V::fma(dots[row][vector], scales[vector] * inputs.step, total);
        }
    }
}

}  // namespace quantlens::simd
