#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/format/format.h"

/// The kernels see every packed format alike: as slabs of 32 weights a row, in which each weight is an unsigned byte
/// `code`, and weight = scale · (code − zero) + offset, with a scale and an offset for each group of 16 or 32.
namespace quantlens::simd {

inline constexpr int kSlabSize = 32;
/// A quad is four consecutive weights, whose codes fill one lane.
inline constexpr int kSlabQuads = kSlabSize / 4;

/// All that the loops need to know of a format at compile time. Formats that agree on it share their loops.
struct SlabShape {
    int groups;
    bool hasOffset;
};

consteval SlabShape slabShapeOf(const Format& format) {
    return {format.groupSize() < kSlabSize ? 2 : 1, format.has(Role::Minimum)};
}

/// In a format with a codebook, this bit of an index into the levels is the weight's sign or shift.
inline constexpr int kModifierBit = 8;

/// The level of each index, for a format that lists its levels.
consteval std::array<int, 16> levelsOf(const Format& format) {
    std::array<int, 16> levels{};
    for (int index = 0; index < 16; ++index) {
        const int digit = format.codebook.empty() ? index : index % kModifierBit;
        levels[index] = digit < std::ssize(format.levels) ? int{format.levels[digit]} : 0;
        if (format.has(Role::Signs) && index >= kModifierBit) {
            levels[index] = -levels[index];
        }
        if (format.has(Role::Shift)) {
            levels[index] +=
                index / kModifierBit * format.field(Role::Shift).multiplier + format.field(Role::Shift).bias;
        }
    }
    return levels;
}

struct CodeRange {
    int zero;
    int largest;
};

consteval CodeRange codeRangeOf(const Format& format) {
    if (!format.levels.empty()) {
        const auto [lowest, highest] = std::ranges::minmax(levelsOf(format));
        return {-lowest, highest - lowest};
    }
    const Field& code = format.field(Role::Code);
    const int largest = code.encoding == Encoding::Base3 ? 2 : (1 << code.width()) - 1;
    return {code.encoding == Encoding::Signed ? (largest + 1) / 2 : -code.bias, largest * code.multiplier};
}

/// The code of each index into the levels.
consteval std::array<std::uint8_t, 16> codeTableOf(const Format& format) {
    std::array<std::uint8_t, 16> codes{};
    for (int index = 0; index < 16; ++index) {
        codes[index] = static_cast<std::uint8_t>(levelsOf(format)[index] + codeRangeOf(format).zero);
    }
    return codes;
}

/// The codebook with digit j in byte j % 4, low nibble first, so that a mask gives a quad.
template <const Format& F>
inline constexpr auto kCodebookByQuads = [] {
    std::array<std::uint32_t, F.codebook.size()> entries{};
    for (std::size_t entry = 0; entry < entries.size(); ++entry) {
        for (unsigned digit = 0; digit < 8; ++digit) {
            entries[entry] |= ((F.codebook[entry] >> (4 * digit)) & 0xFU) << (digit % 4 * 8 + digit / 4 * 4);
        }
    }
    return entries;
}();

}  // namespace quantlens::simd
