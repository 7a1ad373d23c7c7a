#include "core/format/decode.h"

#include <cstring>
#include <utility>

#include "core/format/descriptions.h"
#include "core/format/item_values.h"

// The decoder is written once, as an interpreter of descriptions. Inlined into a function whose description is a
// constant, its choices fold away and its loops vectorize.
namespace quantlens {
namespace {

static_assert(std::endian::native == std::endian::little, "blocks are read as little-endian words");

using StoredItems = std::array<std::uint16_t, kMaxBlockSize>;

[[gnu::always_inline]] inline unsigned bitsAt(const std::byte* block, int bit, int width) {
    unsigned bits = std::to_integer<unsigned>(block[bit / 8]);
    if (bit % 8 + width > 8) {
        bits |= std::to_integer<unsigned>(block[bit / 8 + 1]) << 8U;
    }
    return (bits >> (bit % 8)) & ((1U << width) - 1);
}

[[gnu::always_inline]] inline void readSlice(const Slice& slice, Encoding encoding, const std::byte* __restrict block,
                                             std::uint16_t* __restrict items) {
    const auto& [inner, middle, outer] = slice.steps;
    for (int o = 0; o < outer.count; ++o) {
#pragma GCC unroll 8
        for (int m = 0; m < middle.count; ++m) {
            const int first = slice.firstBit + o * outer.bits + m * middle.bits;
            std::uint16_t* run =
                items + slice.firstItem + static_cast<std::ptrdiff_t>(o * middle.count + m) * inner.count;
            const int bitInByte = (slice.firstBit + o * (outer.bits % 8) + m * middle.bits) % 8;
            for (int i = 0; i < inner.count; ++i) {
                const unsigned bits = inner.bits == 8 ? bitsAt(block + first / 8 + i, bitInByte, slice.width)
                                                      : bitsAt(block, first + i * inner.bits, slice.width);
                run[i] |= encoding == Encoding::Base3 ? base3Digit(bits, m) : bits << slice.shift;
            }
        }
    }
}

[[gnu::always_inline]] inline void readField(const Field& field, const std::byte* block, StoredItems& items) {
    std::fill_n(items.begin(), field.count, 0);
#pragma GCC unroll 4
    for (const Slice& slice : field.slices) {
        if (slice.width > 0) {
            readSlice(slice, field.encoding, block, items.data());
        }
    }
}

[[gnu::always_inline]] inline void readIntegers(const Field& field, const std::byte* block, std::int16_t* values) {
    StoredItems items;
    readField(field, block, items);
    const int width = field.width();
    for (int i = 0; i < field.count; ++i) {
        values[i] = static_cast<std::int16_t>(integerValue(field, width, items[i]));
    }
}

[[gnu::always_inline]] inline void readFloats(const Field& field, float factor, const std::byte* block, float* values) {
    StoredItems items;
    readField(field, block, items);
    for (int i = 0; i < field.count; ++i) {
        values[i] = field.encoding == Encoding::E8M0 ? 2 * factor * halvedE8m0(items[i])
                                                     : factor * realValue<float>(field.encoding, 16, items[i]);
    }
}

[[gnu::always_inline]] inline void readLevels(const Format& format, const std::byte* block, std::int16_t* levels) {
    const Field& code = format.field(Role::Code);
    if (format.levels.empty()) {
        readIntegers(code, block, levels);
        return;
    }
    std::array<std::int16_t, kMaxBlockSize> items;
    readIntegers(code, block, items.data());
    const int entrySize = format.blockSize / code.count;
    for (int i = 0; i < code.count; ++i) {
        const unsigned digits = format.codebook.empty() ? items[i] : format.codebook[items[i]];
        for (int j = 0; j < entrySize; ++j) {
            levels[i * entrySize + j] =
                format.levels[(digits >> (4 * j)) & 0xFU];  // NOLINT(bugprone-signed-char-misuse)
        }
    }
    if (format.has(Role::Signs)) {
        readIntegers(format.field(Role::Signs), block, items.data());
        for (int i = 0; i < format.blockSize / 8; ++i) {
            for (int j = 0; j < 8; ++j) {
                const int flip = -((items[i] >> j) & 1);
                levels[8 * i + j] = static_cast<std::int16_t>((levels[8 * i + j] ^ flip) - flip);
            }
        }
    }
    if (format.has(Role::Shift)) {
        const Field& shift = format.field(Role::Shift);
        readIntegers(shift, block, items.data());
        const int span = format.blockSize / shift.count;
        for (int i = 0; i < shift.count; ++i) {
            for (int j = 0; j < span; ++j) {
                levels[i * span + j] = static_cast<std::int16_t>(levels[i * span + j] + items[i]);
            }
        }
    }
}

[[gnu::always_inline]] inline void unpack(const Format& format, const std::byte* block, UnpackedBlock& unpacked) {
    readFloats(format.field(Role::Scale), format.factor, block, unpacked.scales.data());
    if (format.has(Role::Minimum)) {
        readFloats(format.field(Role::Minimum), format.minimumSign, block, &unpacked.minimum);
    }
    if (format.has(Role::SubScale)) {
        readIntegers(format.field(Role::SubScale), block, unpacked.subScales.data());
    }
    if (format.has(Role::SubMinimum)) {
        readIntegers(format.field(Role::SubMinimum), block, unpacked.subMinimums.data());
    }
    readLevels(format, block, unpacked.levels.data());
}

[[gnu::always_inline]] inline void expand(const Format& format, const UnpackedBlock& unpacked,
                                          float* __restrict weights) {
    const int groupSize = format.groupSize();
    // Adding a zero offset would turn −0 into +0.
    const bool hasOffset = format.has(Role::Minimum);
    for (int group = 0; group < format.blockSize / groupSize; ++group) {
        const float scale = unpacked.groupScale(format, group);
        const float offset = unpacked.groupOffset(format, group);
        for (int j = 0; j < groupSize; ++j) {
            const int i = group * groupSize + j;
            const float scaled = scale * static_cast<float>(unpacked.levels[i]);
            weights[i] = hasOffset ? scaled + offset : scaled;
        }
    }
}

[[gnu::always_inline]] inline void decodeValues(const Format& format, const std::byte* values, std::span<float> weights,
                                                std::int64_t stride) {
    for (std::int64_t i = 0; i < std::ssize(weights); ++i) {
        std::uint64_t stored = 0;
        std::memcpy(&stored, values + i * stride, format.blockBytes);
        weights[i] = realValue<float>(format.fields[0].encoding, 8 * format.blockBytes, stored);
    }
}

[[gnu::always_inline]] inline void decode(const Format& format, const std::byte* blocks, std::span<float> weights,
                                          std::int64_t stride) {
    if (!format.isPacked()) {
        // A constant stride lets the common case vectorize.
        if (stride == format.blockBytes) {
            decodeValues(format, blocks, weights, format.blockBytes);
        } else {
            decodeValues(format, blocks, weights, stride);
        }
        return;
    }
    UnpackedBlock unpacked;
    for (std::int64_t block = 0; block < std::ssize(weights) / format.blockSize; ++block) {
        unpack(format, blocks + block * stride, unpacked);
        expand(format, unpacked, &weights[block * format.blockSize]);
    }
}

struct CompiledDecoder {
    const Format* format = nullptr;
    void (*unpack)(const std::byte*, UnpackedBlock&) = nullptr;
    void (*decode)(const std::byte*, std::span<float>, std::int64_t) = nullptr;
};

template <const Format& F>
[[gnu::flatten]] void unpackCompiled(const std::byte* block, UnpackedBlock& unpacked) {
    if constexpr (F.isPacked()) {
        unpack(F, block, unpacked);
    }
}

template <const Format& F>
[[gnu::flatten]] void decodeCompiled(const std::byte* blocks, std::span<float> weights, std::int64_t stride) {
    decode(F, blocks, weights, stride);
}

constexpr int kTypeIdLimit = 64;

constexpr auto kDecodersByTypeId = []<std::size_t... Index>(std::index_sequence<Index...>) {
    using describe::kTable;
    std::array<CompiledDecoder, kTypeIdLimit> decoders{};
    ((decoders[kTable[Index]->ggmlType] = {kTable[Index], unpackCompiled<*kTable[Index]>,
                                           decodeCompiled<*kTable[Index]>}),
     ...);
    return decoders;
}(std::make_index_sequence<describe::kTable.size()>());

const CompiledDecoder* compiledDecoder(const Format& format) {
    const CompiledDecoder& decoder = kDecodersByTypeId[static_cast<unsigned>(format.ggmlType) % kTypeIdLimit];
    return decoder.format == &format ? &decoder : nullptr;
}

}  // namespace

void unpackBlock(const Format& format, const std::byte* block, UnpackedBlock& unpacked) {
    if (const CompiledDecoder* decoder = compiledDecoder(format)) {
        decoder->unpack(block, unpacked);
    } else {
        unpack(format, block, unpacked);
    }
}

void expandBlock(const Format& format, const UnpackedBlock& unpacked, float* weights) {
    expand(format, unpacked, weights);
}

void decodeBlocks(const Format& format, const std::byte* blocks, std::span<float> weights, std::int64_t stride) {
    stride = stride == 0 ? format.blockBytes : stride;
    if (const CompiledDecoder* decoder = compiledDecoder(format)) {
        decoder->decode(blocks, weights, stride);
    } else {
        decode(format, blocks, weights, stride);
    }
}

}  // namespace quantlens
