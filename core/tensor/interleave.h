#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/tensor/block_grid.h"

namespace quantlens {

/// How `pieceAt` cuts a block: a short head, whole words, and a short tail.
struct PieceCounts {
    int headBytes;
    int words;
    int tailBytes;
};

constexpr PieceCounts pieceCounts(const Format& format) {
    const int head = pieceAt(format, 0).size % 4;
    return {head, (format.blockBytes - head) / 4, (format.blockBytes - head) % 4};
}

/// Makes one row-interleaved tile of 16 whole blocks that lie `stride` bytes apart. `prepack` does this once for a
/// weight, and a kernel that is given whole blocks does it as it goes. `V` is a struct of vector operations.
template <class V>
[[gnu::always_inline]] inline void interleaveTile(PieceCounts pieces, const std::byte* blocks, std::int64_t stride,
                                                  std::byte* tile) {
    // A short piece is cut from the first or the last word of the block, which saves a store for each row.
    const auto copyShortPieces = [&](std::ptrdiff_t first, int size) __attribute__((always_inline)) {
#pragma GCC unroll 4
        for (std::ptrdiff_t row = 0; size != 0 && row < kTileRows; row += V::kLanes) {
            const std::byte* rows = blocks + row * stride;
            const auto words = first == 0
                                   ? V::loadTransposed(rows, stride).word[0]
                                   : V::loadTransposed(rows + first + size - 16, stride).word[3] >> (32 - 8 * size);
            if (size == 2) {
                const auto narrow = __builtin_convertvector(words, typename V::LaneShorts);
                std::memcpy(tile + kTileRows * first + 2 * row, &narrow, sizeof(narrow));
            } else {
                const auto narrow = __builtin_convertvector(words, typename V::LaneBytes);
                std::memcpy(tile + kTileRows * first + row, &narrow, sizeof(narrow));
            }
        }
    };
    copyShortPieces(0, pieces.headBytes);
    // Words go four at a time, and the last four overlap the ones before so as to stay inside the block.
    const auto copyWords = [&](int firstWord, int skipped) __attribute__((always_inline)) {
        const std::ptrdiff_t first = pieces.headBytes + 4 * firstWord;
#pragma GCC unroll 4
        for (std::ptrdiff_t row = 0; row < kTileRows; row += V::kLanes) {
            const auto words = V::loadTransposed(blocks + row * stride + first, stride);
#pragma GCC unroll 4
            for (std::ptrdiff_t word = skipped; word < 4; ++word) {
                std::memcpy(tile + kTileRows * (first + 4 * word) + 4 * row, &words.word[word], sizeof(words.word[0]));
            }
        }
    };
#pragma GCC unroll 2
    for (int word = 0; word + 4 <= pieces.words; word += 4) {
        copyWords(word, 0);
    }
    if (pieces.words % 4 != 0) {
        copyWords(pieces.words - 4, 4 - pieces.words % 4);
    }
    copyShortPieces(pieces.headBytes + 4 * pieces.words, pieces.tailBytes);
}

/// Transposes the 4 × 4 words in each 16 bytes of four vectors.
template <class V>
[[gnu::always_inline]] inline typename V::FourWords transposeFours(const typename V::FourWords& in) {
    using Words = typename V::Words;
    // Takes `Run` words from each vector in turn, from word `First` of each 16 bytes on.
    const auto zip = []<int Run, int First, int... Lane>(
                         Words a, Words b, std::integer_sequence<int, Lane...>) __attribute__((always_inline)) {
        return __builtin_shufflevector(
            a, b, (Lane / 4 * 4 + First + (Run == 1 ? Lane % 4 / 2 : Lane % 2) + Lane / Run % 2 * V::kLanes)...);
    };
    constexpr std::make_integer_sequence<int, V::kLanes> kAll;
    const Words low01 = zip.template operator()<1, 0>(in.word[0], in.word[1], kAll);
    const Words high01 = zip.template operator()<1, 2>(in.word[0], in.word[1], kAll);
    const Words low23 = zip.template operator()<1, 0>(in.word[2], in.word[3], kAll);
    const Words high23 = zip.template operator()<1, 2>(in.word[2], in.word[3], kAll);
    return {
        {zip.template operator()<2, 0>(low01, low23, kAll), zip.template operator()<2, 2>(low01, low23, kAll),
         zip.template operator()<2, 0>(high01, high23, kAll), zip.template operator()<2, 2>(high01, high23, kAll)}
    };
}

/// The 16-byte vectors that every supported CPU has.
struct BaselineVectors {
    static constexpr int kLanes = 4;
    using Words = std::uint32_t __attribute__((vector_size(16)));
    using LaneShorts = std::uint16_t __attribute__((vector_size(8)));
    using LaneBytes = std::uint8_t __attribute__((vector_size(4)));
    struct FourWords {
        Words word[4];  // NOLINT(modernize-avoid-c-arrays): std::array would drop the vector's alignment
    };

    /// Reads 16 bytes from each of `kLanes` rows. Lane r of word w of the result is word w of row r.
    [[gnu::always_inline]] static FourWords loadTransposed(const std::byte* rows, std::int64_t stride) {
        FourWords in;
        for (int row = 0; row < 4; ++row) {
            std::memcpy(&in.word[row], rows + row * stride, sizeof(Words));
        }
        return transposeFours<BaselineVectors>(in);
    }
};

}  // namespace quantlens
