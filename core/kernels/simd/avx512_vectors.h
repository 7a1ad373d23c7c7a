#pragma once

#include <immintrin.h>

#include "core/kernels/simd/vectors.h"
#include "core/tensor/interleave.h"

namespace quantlens::simd {

/// The members are described in avx2.cpp.
struct Avx512 : VectorTypes<16> {
    static constexpr int kFloatBands = 4;
    static constexpr int kFloatRows = 6;
    static constexpr int kInt8Bands = 2;
    static constexpr int kInt8Rows = 8;
    static constexpr int kDotRows = 4;
    static constexpr bool kNarrowSums = false;
    static constexpr int kWideCodeShift = 0;

    template <class Vector>
    static Vector pinned(Vector vector) {
        asm volatile("" : "+v"(vector));
        return vector;
    }

    static Words loadBytes(const std::byte* from) { return words(_mm512_cvtepu8_epi32(load<__m128i>(from))); }
    static Words loadShorts(const std::byte* from) { return words(_mm512_cvtepu16_epi32(load<__m256i>(from))); }
    static Floats loadHalves(const std::byte* from) { return _mm512_cvtph_ps(load<__m256i>(from)); }
    static Floats fromHalves(Words halves) { return _mm512_cvtph_ps(_mm512_cvtepi32_epi16(raw(halves))); }

    static FourWords loadTransposed(const std::byte* rows, std::int64_t stride) {
        const auto four = [&](std::int64_t row) {
            // A masked broadcast from memory leaves the shuffle port to the transposition.
            __m512i all = _mm512_broadcast_i32x4(load<__m128i>(rows + row * stride));
            all = _mm512_mask_broadcast_i32x4(all, 0x00F0, load<__m128i>(rows + (row + 4) * stride));
            all = _mm512_mask_broadcast_i32x4(all, 0x0F00, load<__m128i>(rows + (row + 8) * stride));
            return words(_mm512_mask_broadcast_i32x4(all, 0xF000, load<__m128i>(rows + (row + 12) * stride)));
        };
        return transposeFours<Avx512>({{four(0), four(1), four(2), four(3)}});
    }

    static Words gather(const std::uint32_t* table, Words indices) {
        return words(_mm512_i32gather_epi32(raw(indices), table, 4));
    }
    static Words lookUp(const std::uint8_t* table, Words indices) {
        return words(_mm512_shuffle_epi8(_mm512_broadcast_i32x4(load<__m128i>(table)), raw(indices)));
    }
    template <std::uint32_t Pattern>
    static Words pickBytes(Words from) {
        return words(_mm512_shuffle_epi8(raw(from), raw(kLaneShuffle<Avx512, Pattern>)));
    }
    template <std::uint32_t Bits, int Value>
    static Words whereSet(Words bytes) {
        return words(_mm512_maskz_mov_epi8(_mm512_test_epi8_mask(raw(bytes), raw(splatWord<Avx512>(Bits))),
                                           _mm512_set1_epi8(Value)));
    }

    static Floats fma(Floats a, Floats b, Floats sum) { return _mm512_fmadd_ps(a, b, sum); }
    static Words round(Floats values) { return words(_mm512_cvtps_epi32(values)); }
    /// In assembly, so that the compiler is not told of VNNI and the exact kernels run on CPUs without it.
    template <bool WideCodes>
    static Words dot(Words sums, Words codes, Words inputs) {
        asm volatile("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(codes), "v"(inputs));
        return sums;
    }
    static Words addWidened(Words total, Words sums) { return total + sums; }

    static __m512i raw(Words vector) { return reinterpret_cast<__m512i>(vector); }
    static Words words(__m512i vector) { return reinterpret_cast<Words>(vector); }
};

}  // namespace quantlens::simd
