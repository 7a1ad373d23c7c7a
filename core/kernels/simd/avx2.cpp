#include <immintrin.h>

#include "core/kernels/simd/kernel_table.h"

namespace quantlens::simd {
namespace {

struct Avx2 : VectorTypes<8> {
    /// Register tiles: bands of 16 outputs by rows of the activation.
    static constexpr int kFloatBands = 1;
    static constexpr int kFloatRows = 6;
    static constexpr int kInt8Bands = 1;
    static constexpr int kInt8Rows = 4;
    static constexpr int kDotRows = 3;
    /// Whether `dot` keeps two 16-bit sums in a lane, which `addWidened` joins.
    static constexpr bool kNarrowSums = true;
    /// What `dot` subtracts from codes that pass 127, on a set that multiplies signed bytes only.
    static constexpr int kWideCodeShift = 0;

    /// Holds a value in a register here, which stops the compiler from reordering long sums until they spill.
    template <class Vector>
    static Vector pinned(Vector vector) {
        asm volatile("" : "+x"(vector));
        return vector;
    }

    /// One narrow integer or f16 for each lane.
    static Words loadBytes(const std::byte* from) { return words(_mm256_cvtepu8_epi32(_mm_loadu_si64(from))); }
    static Words loadShorts(const std::byte* from) { return words(_mm256_cvtepu16_epi32(load<__m128i>(from))); }
    static Floats loadHalves(const std::byte* from) { return _mm256_cvtph_ps(load<__m128i>(from)); }
    static Floats fromHalves(Words halves) {
        return _mm256_cvtph_ps(
            _mm_packus_epi32(_mm256_castsi256_si128(raw(halves)), _mm256_extracti128_si256(raw(halves), 1)));
    }

    /// See BaselineVectors.
    static FourWords loadTransposed(const std::byte* rows, std::int64_t stride) {
        const auto pair = [&](std::int64_t row) {
            return _mm256_inserti128_si256(_mm256_castsi128_si256(load<__m128i>(rows + row * stride)),
                                           load<__m128i>(rows + (row + 4) * stride), 1);
        };
        return transposeFours<Avx2>({{words(pair(0)), words(pair(1)), words(pair(2)), words(pair(3))}});
    }

    static Words gather(const std::uint32_t* table, Words indices) {
        return words(_mm256_i32gather_epi32(reinterpret_cast<const int*>(table), raw(indices), 4));
    }
    /// Each byte is an index into a table of 16.
    static Words lookUp(const std::uint8_t* table, Words indices) {
        return words(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(load<__m128i>(table)), raw(indices)));
    }
    /// See kLaneShuffle.
    template <std::uint32_t Pattern>
    static Words pickBytes(Words from) {
        return words(_mm256_shuffle_epi8(raw(from), raw(kLaneShuffle<Avx2, Pattern>)));
    }
    /// `Value` in each byte that has its one bit of `Bits` set, and zero in the others.
    template <std::uint32_t Bits, int Value>
    static Words whereSet(Words bytes) {
        // vpsignb negates where the bit is a byte's top one, so there the value starts out negative.
        constexpr std::uint32_t kValues =
            (inEachByte(Value) & 0xFFFFFFU) | static_cast<std::uint32_t>(Bits >> 31U != 0 ? -Value : Value) << 24U;
        return words(_mm256_sign_epi8(raw(splatWord<Avx2>(kValues)), raw(bytes & Bits)));
    }

    static Floats fma(Floats a, Floats b, Floats sum) { return _mm256_fmadd_ps(a, b, sum); }
    /// To the nearest integer.
    static Words round(Floats values) { return words(_mm256_cvtps_epi32(values)); }
    /// Adds the products of unsigned codes and signed inputs, four to a lane. `WideCodes` says that codes pass 127.
    template <bool WideCodes>
    static Words dot(Words sums, Words codes, Words inputs) {
        return pinned(words(_mm256_add_epi16(raw(sums), _mm256_maddubs_epi16(raw(codes), raw(inputs)))));
    }
    static Words addWidened(Words total, Words sums) {
        return pinned(total + words(_mm256_madd_epi16(raw(sums), _mm256_set1_epi16(1))));
    }

private:
    static __m256i raw(Words vector) { return reinterpret_cast<__m256i>(vector); }
    static Words words(__m256i vector) { return reinterpret_cast<Words>(vector); }
};

}  // namespace

constinit const InstructionSet kAvx2 = kInstructionSet<Avx2>;

}  // namespace quantlens::simd
