#pragma once

#include <bit>
#include <cstdint>

/// Conversions of the floating-point types narrower than float32. Rounding is to nearest, ties to even.
namespace quantlens {

/// Has no branch, so that loops over it vectorize, and no subnormal float32, so that it ignores flush-to-zero.
constexpr float halfToFloat(std::uint16_t half) {
    const std::uint32_t magnitude = half & 0x7FFFU;
    const std::uint32_t special = -static_cast<std::uint32_t>(magnitude >= 0x7C00U);
    const std::uint32_t tiny = -static_cast<std::uint32_t>(magnitude < 0x0400U);
    const std::uint32_t normal = ((magnitude << 13U) + (112U << 23U)) | (special & 0x7F800000U);
    const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F);
    return std::bit_cast<float>((subnormal & tiny) | (normal & ~tiny) | ((half & 0x8000U) << 16U));
}

constexpr std::uint16_t floatToHalf(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t sign = (bits >> 16U) & 0x8000U;
    const std::uint32_t magnitude = bits & 0x7FFFFFFFU;
    if (magnitude >= (143U << 23U)) {
        return sign | (magnitude > 0x7F800000U ? 0x7E00U : 0x7C00U);
    }
    if (magnitude < (113U << 23U)) {
        // Floats just above 0.5 are spaced as subnormal halves are, so the addition does the rounding.
        return sign | (std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) & 0x7FFU);
    }
    return sign | ((magnitude - (112U << 23U) + 0xFFFU + ((magnitude >> 13U) & 1U)) >> 13U);
}

constexpr float bf16ToFloat(std::uint16_t bits) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits) << 16U);
}

constexpr std::uint16_t floatToBf16(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const bool isNan = (bits & 0x7FFFFFFFU) > 0x7F800000U;
    return isNan ? (bits >> 16U) | 0x40U : (bits + 0x7FFFU + ((bits >> 16U) & 1U)) >> 16U;
}

/// Half of an E8M0 number. ggml reads 0xFF as 2^128, not NaN, and only its half fits a float32.
constexpr float halvedE8m0(std::uint8_t bits) {
    return std::bit_cast<float>(bits < 2 ? 0x00200000U << bits : (bits - 1U) << 23U);
}

constexpr float ue4m3ToFloat(std::uint8_t bits) {
    // Its seven bits are the top of an f16 whose exponent bias is larger by 8.
    return bits == 0x7F ? 0.0F : halfToFloat((bits & 0x7FU) << 7U) * 256.0F;
}

}  // namespace quantlens
