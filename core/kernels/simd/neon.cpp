#include <arm_neon.h>

#include "core/kernels/simd/kernel_table.h"

namespace quantlens::simd {
namespace {

/// The members are described in avx2.cpp.
struct Neon : VectorTypes<4> {
    static constexpr int kFloatBands = 1;
    static constexpr int kFloatRows = 6;
    static constexpr int kInt8Bands = 1;
    static constexpr int kInt8Rows = 4;
    static constexpr int kDotRows = 4;
    static constexpr bool kNarrowSums = false;
    static constexpr int kWideCodeShift = 128;

    template <class Vector>
    static Vector pinned(Vector vector) {
        asm volatile("" : "+w"(vector));
        return vector;
    }

    static Words loadBytes(const std::byte* from) {
        return words(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(load<std::uint32_t>(from))))));
    }
    static Words loadShorts(const std::byte* from) { return words(vmovl_u16(load<uint16x4_t>(from))); }
    static Floats loadHalves(const std::byte* from) { return vcvt_f32_f16(load<float16x4_t>(from)); }
    static Floats fromHalves(Words halves) { return vcvt_f32_f16(vreinterpret_f16_u16(vmovn_u32(halves))); }

    static FourWords loadTransposed(const std::byte* rows, std::int64_t stride) {
        return transposeFours<Neon>({{load<Words>(rows), load<Words>(rows + stride), load<Words>(rows + 2 * stride),
                                      load<Words>(rows + 3 * stride)}});
    }

    static Words gather(const std::uint32_t* table, Words indices) {
        return Words{table[indices[0]], table[indices[1]], table[indices[2]], table[indices[3]]};
    }
    static Words lookUp(const std::uint8_t* table, Words indices) {
        return words(vqtbl1q_u8(vld1q_u8(table), bytes(indices)));
    }
    template <std::uint32_t Pattern>
    static Words pickBytes(Words from) {
        return words(vqtbl1q_u8(bytes(from), bytes(kLaneShuffle<Neon, Pattern>)));
    }
    template <std::uint32_t Bits, int Value>
    static Words whereSet(Words from) {
        return words(vtstq_u8(bytes(from), bytes(splatWord<Neon>(Bits)))) & inEachByte(Value);
    }

    static Floats fma(Floats a, Floats b, Floats sum) { return vfmaq_f32(sum, a, b); }
    static Words round(Floats values) { return words(vcvtnq_s32_f32(values)); }
    template <bool WideCodes>
    static Words dot(Words sums, Words codes, Words inputs) {
        const Words signedCodes = WideCodes ? codes ^ inEachByte(kWideCodeShift) : codes;
        return pinned(words(
            vdotq_s32(vreinterpretq_s32_u32(sums), vreinterpretq_s8_u32(signedCodes), vreinterpretq_s8_u32(inputs))));
    }
    static Words addWidened(Words total, Words sums) { return total + sums; }

private:
    static uint8x16_t bytes(Words vector) { return vreinterpretq_u8_u32(vector); }
    template <class Vector>
    static Words words(Vector vector) {
        return reinterpret_cast<Words>(vector);
    }
};

}  // namespace

constinit const InstructionSet kNeon = kInstructionSet<Neon>;

}  // namespace quantlens::simd
