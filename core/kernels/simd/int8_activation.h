#pragma once

#include <cfloat>

#include "core/kernels/simd/code_range.h"
#include "core/kernels/simd/sweep.h"

/// The `quantize-activation-i8` adapter.
namespace quantlens::simd {

/// How a format's codes are multiplied by int8 activations. Products are summed a chain of quads at a time, in 16 bits
/// on an instruction set with no wider dot product. Subtracting a centre from the codes keeps those sums small, and it
/// costs nothing there, because a chain starts from −centre · Σ inputs instead of from zero.
struct DotPlan {
    int chainQuads;
    int centre;
    /// What a chain starts from, as a multiple of its inputs' sum.
    int startFactor;
    /// Whether the codes fill a byte and the sums are narrow, so that the inputs must be kept smaller than 127.
    bool limitsInputs;
};

template <class V>
consteval DotPlan dotPlanOf(const Format& format) {
    const auto [zero, largest] = codeRangeOf(format);
    int chainQuads = kSlabQuads / slabShapeOf(format).groups;
    if (!V::kNarrowSums) {
        return {chainQuads, zero, (largest > 127 ? V::kWideCodeShift : 0) - zero, false};
    }
    const auto fits = [&](int magnitude) { return 2 * chainQuads * magnitude * 127 <= INT16_MAX; };
    const int centre = zero != 0 || fits(largest) ? zero : (largest + 1) / 2;
    while (chainQuads > 2 && !fits(std::max(centre, largest - centre))) {
        chainQuads /= 2;
    }
    return {chainQuads, centre, -centre, largest > 128};
}

/// Thirty-two inputs of one row, each `step` times a signed byte.
struct alignas(64) RoundedSlab {
    std::uint32_t quads[kSlabQuads];
    std::uint32_t chainStarts[4];
    /// The sum of the rounded inputs, of all and of each half.
    float sum;
    float halfSums[2];
    float step;
};

/// Slabs lie as [chunk of kMostColumns][row][slab], so that a sweep reads them in sequence.
struct RoundedChunk {
    std::int64_t firstSlab;
    std::int64_t rowStride;
};

constexpr RoundedChunk roundedChunkAt(std::int64_t rows, std::int64_t in, std::int64_t row, std::int64_t column) {
    const std::int64_t start = column - column % kMostColumns;
    const std::int64_t rowStride = (in - start < kMostColumns ? in - start : kMostColumns) / kSlabSize;
    return {start / kSlabSize * rows + row * rowStride + (column - start) / kSlabSize, rowStride};
}

/// The distance between neighbouring integers. It is NaN if an input is not finite, which then spreads to the outputs.
template <class V>
inline typename V::Floats stepFor(const typename V::Floats (&x)[kSlabSize], bool limitsInputs) {
    using Floats = typename V::Floats;
    using Ints = typename V::Ints;
    // Compared as integers, NaN is the largest magnitude of all.
    Ints largestBits{};
#pragma GCC unroll 32
    for (const Floats& value : x) {
        const auto bits = reinterpret_cast<Ints>(magnitude<V>(value));
        largestBits = bits > largestBits ? bits : largestBits;
    }
    const auto largest = reinterpret_cast<Floats>(largestBits);
    Floats levels = splat<V>(127);
    if (limitsInputs) {
        // Two products must not saturate 16 bits, and the four of a centred chain must not overflow them.
        Floats bound = largest * (1.0F / 127);
#pragma GCC unroll 8
        for (int pair = 0; pair < kSlabSize / 4; ++pair) {
            const Floats* first = &x[pair / 2 * 8 + pair % 2 * 2];
            const Floats scaled[4] = {first[0] * (1.0F / 127), first[1] * (1.0F / 127), first[4] * (1.0F / 127),
                                      first[5] * (1.0F / 127)};
            const Floats total =
                magnitude<V>(scaled[0]) + magnitude<V>(scaled[1]) + magnitude<V>(scaled[2]) + magnitude<V>(scaled[3]);
            bound = larger<V>(larger<V>(bound, total * (127.0F / 253)),
                              larger<V>(magnitude<V>(scaled[0] + scaled[1]), magnitude<V>(scaled[2] + scaled[3])));
        }
        // A whole number of levels keeps the largest input exact, and with it constant and one-hot activations.
        const Floats allowed = largest / larger<V>(bound, splat<V>(FLT_MIN)) + 0.001F;
        levels = larger<V>(toFloats<V>(__builtin_convertvector(allowed, Ints)), splat<V>(1));
    }
    return larger<V>(largest / levels, splat<V>(FLT_MIN)) + largest * 0.0F;
}

/// Rounds `V::kLanes` slabs, one in each lane, so that no sum or maximum has to cross lanes.
template <class V>
[[gnu::flatten]] void roundSlabs(DotPlan plan, const float* inputs, RoundedSlab* slabs) {
    using Floats = typename V::Floats;
    using Words = typename V::Words;
    Floats x[kSlabSize];
#pragma GCC unroll 8
    for (std::ptrdiff_t quad = 0; quad < kSlabQuads; ++quad) {
        const auto four =
            V::loadTransposed(reinterpret_cast<const std::byte*>(inputs + 4 * quad), kSlabSize * sizeof(float));
        unrolled<4>([&]<int Index>() { x[4 * quad + Index] = reinterpret_cast<Floats>(four.word[Index]); });
    }
    const Floats step = stepFor<V>(x, plan.limitsInputs);
    const Floats inverse = 1.0F / step;

    // The members of RoundedSlab, in order.
    Words members[16];
    Words firstPairs[4] = {};
    Words secondPairs[4] = {};
#pragma GCC unroll 8
    for (int quad = 0; quad < kSlabQuads; ++quad) {
        Words q[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) {
            q[i] = V::round(x[4 * quad + i] * inverse);
        }
        members[quad] = (q[0] & 0xFFU) | (q[1] & 0xFFU) << 8U | (q[2] & 0xFFU) << 16U | q[3] << 24U;
        firstPairs[quad / 2] += q[0] + q[1];
        secondPairs[quad / 2] += q[2] + q[3];
    }
    const Words firstHalf = firstPairs[0] + firstPairs[1] + secondPairs[0] + secondPairs[1];
    const Words secondHalf = firstPairs[2] + firstPairs[3] + secondPairs[2] + secondPairs[3];
    members[12] = reinterpret_cast<Words>(toFloats<V>(firstHalf + secondHalf) * step);
    members[13] = reinterpret_cast<Words>(toFloats<V>(firstHalf) * step);
    members[14] = reinterpret_cast<Words>(toFloats<V>(secondHalf) * step);
    members[15] = reinterpret_cast<Words>(step);
    for (int chains = 4; chains > kSlabQuads / plan.chainQuads; chains /= 2) {
        for (std::ptrdiff_t chain = 0; chain < chains / 2; ++chain) {
            firstPairs[chain] = firstPairs[2 * chain] + firstPairs[2 * chain + 1];
            secondPairs[chain] = secondPairs[2 * chain] + secondPairs[2 * chain + 1];
        }
    }
    const auto factor = static_cast<std::uint32_t>(plan.startFactor);
#pragma GCC unroll 4
    for (int chain = 0; chain < 4; ++chain) {
        const Words first = firstPairs[chain] * factor;
        const Words second = secondPairs[chain] * factor;
        members[kSlabQuads + chain] = V::kNarrowSums ? (first & 0xFFFFU) | second << 16U : first + second;
    }
#pragma GCC unroll 4
    for (std::ptrdiff_t slab = 0; slab < V::kLanes; slab += 4) {
#pragma GCC unroll 4
        for (std::ptrdiff_t member = 0; member < 16; member += V::kLanes) {
            const auto four =
                V::loadTransposed(reinterpret_cast<const std::byte*>(&members[member]) + 4 * slab, sizeof(Words));
#pragma GCC unroll 4
            for (int i = 0; i < 4; ++i) {
                store(reinterpret_cast<std::byte*>(slabs + slab + i) + 4 * member, four.word[i]);
            }
        }
    }
}

template <class V, DotPlan Plan>
void roundToInt8(const float* x, std::int64_t rows, std::int64_t in, std::int64_t firstRow, std::int64_t endRow,
                 std::byte* rounded) {
    for (std::int64_t row = firstRow; row < endRow; ++row) {
        for (std::int64_t column = 0; column < in; column += V::kLanes * kSlabSize) {
            RoundedSlab* slabs =
                reinterpret_cast<RoundedSlab*>(rounded) + roundedChunkAt(rows, in, row, column).firstSlab;
            const std::int64_t count = (in - column) / kSlabSize;
            if (count >= V::kLanes) {
                roundSlabs<V>(Plan, x + row * in + column, slabs);
                continue;
            }
            float paddedInputs[V::kLanes * kSlabSize] = {};
            RoundedSlab paddedSlabs[V::kLanes];
            std::memcpy(paddedInputs, x + row * in + column, count * kSlabSize * sizeof(float));
            roundSlabs<V>(Plan, paddedInputs, paddedSlabs);
            std::memcpy(slabs, paddedSlabs, count * sizeof(RoundedSlab));
        }
    }
}

template <class V>
std::int64_t int8Bytes(std::int64_t rows, std::int64_t in) {
    return rows * (in / kSlabSize) * std::int64_t{sizeof(RoundedSlab)};
}

template <class V>
void restoreFromInt8(const std::byte* rounded, std::int64_t rows, std::int64_t in, float* x) {
    for (std::int64_t row = 0; row < rows; ++row) {
        for (std::int64_t column = 0; column < in; column += kSlabSize) {
            const RoundedSlab& slab =
                reinterpret_cast<const RoundedSlab*>(rounded)[roundedChunkAt(rows, in, row, column).firstSlab];
            for (int i = 0; i < kSlabSize; ++i) {
                x[row * in + column + i] =
                    slab.step * static_cast<float>(static_cast<std::int8_t>(slab.quads[i / 4] >> (i % 4 * 8)));
            }
        }
    }
}

}  // namespace quantlens::simd
