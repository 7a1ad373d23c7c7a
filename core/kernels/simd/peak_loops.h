#pragma once

#include "core/kernels/simd/vectors.h"

/// Loops that do nothing but what the CPU is limited by, for the benchmark to time. See InstructionSet.
namespace quantlens::simd {

/// Enough to hide the latency of two or more multipliers, and few enough for 16 registers.
inline constexpr int kPeakSums = 12;

template <class V, class Vector, class Step>
inline void repeatOnRegisters(std::int64_t rounds, const Step& step) {
    Vector sums[kPeakSums] = {};
    Vector operand{};
    for (std::int64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 16
        for (Vector& sum : sums) {
            operand = V::pinned(operand);
            sum = V::pinned(step(sum, operand));
        }
    }
}

template <class V>
std::int64_t floatPeakLoop(std::int64_t rounds) {
    using Floats = typename V::Floats;
    repeatOnRegisters<V, Floats>(rounds, [](Floats sum, Floats operand) { return V::fma(operand, operand, sum); });
    return rounds * kPeakSums * 2 * V::kLanes;
}

template <class V>
std::int64_t int8PeakLoop(std::int64_t rounds) {
    using Words = typename V::Words;
    repeatOnRegisters<V, Words>(rounds,
                                [](Words sum, Words operand) { return V::template dot<false>(sum, operand, operand); });
    return rounds * kPeakSums * 8 * V::kLanes;
}

template <class V>
void readMemory(const std::byte* bytes, std::int64_t size, int streams) {
    using Words = typename V::Words;
    const std::int64_t length = size / streams / 64 * 64;
    Words seen{};
    for (std::int64_t offset = 0; offset < length; offset += 64) {
        for (int stream = 0; stream < streams; ++stream) {
            __builtin_prefetch(bytes + stream * length + offset + 1024);
            seen |= load<Words>(bytes + stream * length + offset);
        }
    }
    V::pinned(seen);
}

}  // namespace quantlens::simd
