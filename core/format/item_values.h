#pragma once

#include <bit>
#include <cstdint>

#include "core/format/format.h"
#include "core/format/small_floats.h"

/// What stored bits mean under each encoding. Inline, so that a constant description folds the choices away.
namespace quantlens {

inline constexpr std::array<unsigned, 5> kPowersOfThree{1, 3, 9, 27, 81};

/// Digit 0 is the most significant.
constexpr unsigned base3Digit(unsigned byte, int digit) {
    return (((byte * kPowersOfThree[digit]) & 0xFFU) * 3) >> 8U;
}

/// For a field of at most 16 bits; `width` is the field's.
[[gnu::always_inline]] constexpr int integerValue(const Field& field, int width, unsigned stored) {
    auto value = static_cast<int>(stored);
    if (field.encoding == Encoding::Signed) {
        const int signBit = 1 << (width - 1);
        value = (value ^ signBit) - signBit;
    } else if (field.encoding == Encoding::EvenParity) {
        value |= __builtin_parity(stored) << 7;
    }
    return value * field.multiplier + field.bias;
}

/// For a Value field, or any field of floats.
template <class Real>
[[gnu::always_inline]] constexpr Real realValue(Encoding encoding, int width, std::uint64_t stored) {
    switch (encoding) {
        case Encoding::F16:
            return halfToFloat(stored);
        case Encoding::BF16:
            return bf16ToFloat(stored);
        case Encoding::F32:
            return std::bit_cast<float>(static_cast<std::uint32_t>(stored));
        case Encoding::F64:
            return static_cast<Real>(std::bit_cast<double>(stored));
        case Encoding::E8M0:
            return static_cast<Real>(2) * halvedE8m0(stored);
        case Encoding::UE4M3:
            return ue4m3ToFloat(stored);
        case Encoding::Signed:
            return static_cast<Real>(static_cast<std::int64_t>(stored << (64 - width)) >> (64 - width));
        default:
            return static_cast<Real>(stored);
    }
}

}  // namespace quantlens
