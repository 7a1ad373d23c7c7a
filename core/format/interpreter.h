#pragma once

#include <algorithm>
#include <cstring>

#include "core/format/decode.h"
#include "core/format/item_values.h"

/// The decoder, written once as an interpreter of descriptions. Inlined into a function whose description is a
/// constant, its choices fold away and its loops vectorize.
namespace quantlens::interpreter {

static_assert(std::endian::native == std::endian::little, "blocks are read as little-endian words");

/// A field with its searches and sums done, since a compiler does not fold loops soon enough to vectorize after them.
struct PlannedField {
    const Field* field = nullptr;  ///< Null if the format has none in this role.
    int width = 0;
};

struct DecodePlan {
    constexpr explicit DecodePlan(const Format& of, std::span<const std::int16_t> spelledEntries = {})
        : format(of), entries(spelledEntries), groupSize(of.isPacked() ? of.groupSize() : 1) {
        for (const Field& field : of.fields) {
            byRole[static_cast<std::size_t>(field.role)] = {&field, field.width()};
        }
    }
    [[nodiscard, gnu::always_inline]] constexpr PlannedField operator[](Role role) const {
        return byRole[static_cast<std::size_t>(role)];
    }
    [[nodiscard, gnu::always_inline]] constexpr bool has(Role role) const { return (*this)[role].field != nullptr; }

    const Format& format;
    /// The levels that each code selects, for a format of the table. A changed copy looks each level up.
    std::span<const std::int16_t> entries;
    int groupSize;
    PlannedField byRole[static_cast<std::size_t>(Role::Shift) + 1]{};  // NOLINT(modernize-avoid-c-arrays): folds sooner
};

/// Masks and factors stand in for shifts that differ by lane, which vectors of 16-bit numbers do not have.
inline constexpr std::array<std::uint16_t, 8> kBitOfLane{1, 2, 4, 8, 16, 32, 64, 128};
inline constexpr std::array<std::uint16_t, 8> kPairToTop{1 << 14, 1 << 12, 1 << 10, 1 << 8, 1 << 6, 1 << 4, 1 << 2, 1};

[[gnu::always_inline]] inline unsigned bitsAt(const std::byte* block, int bit, int width) {
    unsigned bits = std::to_integer<unsigned>(block[bit / 8]);
    if (bit % 8 + width > 8) {
        bits |= std::to_integer<unsigned>(block[bit / 8 + 1]) << 8U;
    }
    return (bits >> (bit % 8)) & ((1U << width) - 1);
}

/// Whether the items are of one or two bits, follow each other with no gap, and fill whole vectors of eight.
[[gnu::always_inline]] inline bool isBitStream(const Slice& slice) {
    const auto& [inner, middle, outer] = slice.steps;
    return slice.width <= 2 && slice.firstBit % 8 == 0 && inner.count == 1 && middle.bits == slice.width &&
           middle.count * slice.width == 8 && outer.bits == 8 && outer.count % slice.width == 0;
}

/// An item's value is the sum of what its slices stand for. `Adds` says whether it holds a part already.
template <bool Adds>
[[gnu::always_inline]] inline void putPart(PlannedField planned, unsigned bits, std::int16_t& item) {
    const int earlier = Adds ? item - planned.field->bias : 0;
    item = static_cast<std::int16_t>(earlier + integerValue(*planned.field, planned.width, bits));
}

template <bool Adds>
[[gnu::always_inline]] inline void readSlice(PlannedField planned, const Slice& slice,
                                             const std::byte* __restrict block, std::int16_t* __restrict items) {
    if (slice.width == 0) {
        return;
    }
    items += slice.firstItem;
    const auto& [inner, middle, outer] = slice.steps;
    if (isBitStream(slice)) {
        for (int byte = 0; byte < outer.count; byte += slice.width, items += 8) {
            const auto word = static_cast<std::uint16_t>(bitsAt(block + slice.firstBit / 8 + byte, 0, 8 * slice.width));
#pragma GCC unroll 1
            for (int i = 0; i < 8; ++i) {
                const std::uint16_t bits = slice.width == 1 ? static_cast<unsigned>((word & kBitOfLane[i]) != 0)
                                                            : static_cast<std::uint16_t>(word * kPairToTop[i]) >> 14U;
                putPart<Adds>(planned, bits << slice.shift, items[i]);
            }
        }
        return;
    }
    for (int o = 0; o < outer.count; ++o) {
#pragma GCC unroll 8
        for (int m = 0; m < middle.count; ++m, items += inner.count) {
            const int first = slice.firstBit + o * outer.bits + m * middle.bits;
            const int bitInByte = (slice.firstBit + o * (outer.bits % 8) + m * middle.bits) % 8;
            const std::byte* bytes = block + first / 8;
            for (int i = 0; i < inner.count; ++i) {
                const unsigned bits = inner.bits % 8 == 0 ? bitsAt(bytes + i * (inner.bits / 8), bitInByte, slice.width)
                                                          : bitsAt(bytes, bitInByte + i * inner.bits, slice.width);
                const bool isDigit = planned.field->encoding == Encoding::Base3;
                putPart<Adds>(planned, isDigit ? base3Digit(bits, m) : bits << slice.shift, items[i]);
            }
        }
    }
}

/// A field of floats gives its bits.
[[gnu::always_inline]] inline void readIntegers(PlannedField planned, const std::byte* block, std::int16_t* values) {
    if (planned.field == nullptr) {
        return;
    }
    const auto& [first, second, third, fourth] = planned.field->slices;
    if (first.width == 0 || first.itemCount() < planned.field->count) {
        std::fill_n(values, planned.field->count, planned.field->bias);
    }
    readSlice<false>(planned, first, block, values);
    readSlice<true>(planned, second, block, values);
    readSlice<true>(planned, third, block, values);
    readSlice<true>(planned, fourth, block, values);
}

/// A block's scale is converted alone, and there a branch for the normal numbers is cheaper than `halfToFloat`'s masks.
[[gnu::always_inline]] inline float scaleValue(Encoding encoding, std::uint16_t stored) {
    if (encoding == Encoding::F16 && (stored & 0x7FFFU) - 0x0400U < 0x7800U) [[likely]] {
        return std::bit_cast<float>(((stored & 0x8000U) << 16U) + ((stored & 0x7FFFU) << 13U) + (112U << 23U));
    }
    return realValue<float>(encoding, 16, stored);
}

[[gnu::always_inline]] inline void readFloats(PlannedField planned, float factor, const std::byte* block,
                                              float* values) {
    if (planned.field == nullptr) {
        return;
    }
    const Field& field = *planned.field;
    std::array<std::int16_t, kMaxGroups> items;
    readIntegers(planned, block, items.data());
    for (int i = 0; i < field.count; ++i) {
        const auto stored = static_cast<std::uint16_t>(items[i]);
        values[i] = field.encoding == Encoding::E8M0 ? 2 * factor * halvedE8m0(stored)
                                                     : factor * scaleValue(field.encoding, stored);
    }
}

/// The level of weight `position` of those that a code selects.
[[gnu::always_inline]] constexpr std::int16_t selectedLevel(const Format& format, unsigned code, int position) {
    const unsigned digits = format.codebook.empty() ? code : format.codebook[code];
    return format.levels[(digits >> (4 * position)) & 0xFU];  // NOLINT(bugprone-signed-char-misuse)
}

[[gnu::always_inline]] inline void readLevels(const DecodePlan& plan, const std::byte* block,
                                              std::int16_t* __restrict levels) {
    const Format& format = plan.format;
    if (format.levels.empty()) {
        readIntegers(plan[Role::Code], block, levels);
        return;
    }
    std::array<std::int16_t, kMaxBlockSize> items;
    readIntegers(plan[Role::Code], block, items.data());
    const int codes = plan[Role::Code].field->count;
    const int entrySize = format.blockSize / codes;
#pragma GCC unroll 8
    for (int i = 0; i < codes; ++i) {
        if (!plan.entries.empty()) {
            std::memcpy(&levels[i * entrySize], &plan.entries[static_cast<std::uint16_t>(items[i]) * entrySize],
                        entrySize * sizeof(*levels));
            continue;
        }
        for (int j = 0; j < entrySize; ++j) {
            levels[i * entrySize + j] = selectedLevel(format, items[i], j);
        }
    }
    if (plan.has(Role::Signs)) {
        readIntegers(plan[Role::Signs], block, items.data());
        for (int i = 0; i < format.blockSize / 8; ++i) {
#pragma GCC unroll 1
            for (int j = 0; j < 8; ++j) {
                const std::int16_t level = levels[8 * i + j];
                levels[8 * i + j] = static_cast<std::int16_t>((items[i] & kBitOfLane[j]) != 0 ? -level : level);
            }
        }
    }
    if (plan.has(Role::Shift)) {
        readIntegers(plan[Role::Shift], block, items.data());
        const int shifts = plan[Role::Shift].field->count;
        const int span = format.blockSize / shifts;
        for (int i = 0; i < shifts; ++i) {
            for (int j = 0; j < span; ++j) {
                levels[i * span + j] = static_cast<std::int16_t>(levels[i * span + j] + items[i]);
            }
        }
    }
}

[[gnu::always_inline]] inline void unpack(const DecodePlan& plan, const std::byte* block, UnpackedBlock& unpacked) {
    readFloats(plan[Role::Scale], plan.format.factor, block, unpacked.scales.data());
    readFloats(plan[Role::Minimum], plan.format.minimumSign, block, &unpacked.minimum);
    readIntegers(plan[Role::SubScale], block, unpacked.subScales.data());
    readIntegers(plan[Role::SubMinimum], block, unpacked.subMinimums.data());
    readLevels(plan, block, unpacked.levels.data());
}

[[gnu::always_inline]] inline void expand(const DecodePlan& plan, const UnpackedBlock& unpacked,
                                          float* __restrict weights) {
    // Adding a zero offset would turn −0 into +0.
    const bool hasOffset = plan.has(Role::Minimum);
    for (int group = 0; group < plan.format.blockSize / plan.groupSize; ++group) {
        const float scale = plan.has(Role::SubScale)
                                ? unpacked.scales[0] * static_cast<float>(unpacked.subScales[group])
                                : unpacked.scales[group];
        const float minimum = hasOffset ? unpacked.minimum : 0.0F;
        const float offset =
            plan.has(Role::SubMinimum) ? minimum * static_cast<float>(unpacked.subMinimums[group]) : minimum;
#pragma GCC unroll 4
        for (int j = 0; j < plan.groupSize; ++j) {
            const int i = group * plan.groupSize + j;
            const float scaled = scale * static_cast<float>(unpacked.levels[i]);
            weights[i] = hasOffset ? scaled + offset : scaled;
        }
    }
}

template <class Word>
[[gnu::always_inline]] inline std::uint64_t wordAt(const std::byte* bytes) {
    Word word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

[[gnu::always_inline]] inline void decodeValues(const Format& format, const std::byte* values, std::span<float> weights,
                                                std::int64_t stride) {
    for (std::int64_t i = 0; i < std::ssize(weights); ++i) {
        const std::byte* value = values + i * stride;
        const std::uint64_t stored = format.blockBytes == 1   ? wordAt<std::uint8_t>(value)
                                     : format.blockBytes == 2 ? wordAt<std::uint16_t>(value)
                                     : format.blockBytes == 4 ? wordAt<std::uint32_t>(value)
                                                              : wordAt<std::uint64_t>(value);
        weights[i] = realValue<float>(format.fields[0].encoding, 8 * format.blockBytes, stored);
    }
}

[[gnu::always_inline]] inline void decode(const DecodePlan& plan, const std::byte* blocks, std::span<float> weights,
                                          std::int64_t stride) {
    const Format& format = plan.format;
    if (!format.isPacked()) {
        // A constant stride lets the common case vectorize.
        if (stride == format.blockBytes) {
            decodeValues(format, blocks, weights, format.blockBytes);
        } else {
            decodeValues(format, blocks, weights, stride);
        }
        return;
    }
    // A wide load of what narrow stores have just written stalls, so a few blocks are unpacked before any is expanded.
    std::array<UnpackedBlock, 8> unpacked;
    // Codes that are whole bytes are stored as wide as they are loaded.
    const std::int64_t atOnce =
        plan[Role::Code].width == 8 && format.levels.empty()
            ? 1
            : std::min<std::int64_t>(std::ssize(unpacked), 2 * kMaxBlockSize / format.blockSize);
    const std::int64_t count = std::ssize(weights) / format.blockSize;
    for (std::int64_t first = 0; first < count; first += atOnce) {
        const std::int64_t batch = std::min(atOnce, count - first);
        for (std::int64_t i = 0; i < batch; ++i) {
            unpack(plan, blocks + (first + i) * stride, unpacked[i]);
        }
        for (std::int64_t i = 0; i < batch; ++i) {
            expand(plan, unpacked[i], &weights[(first + i) * format.blockSize]);
        }
    }
}

}  // namespace quantlens::interpreter
