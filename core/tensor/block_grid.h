#pragma once

#include <cstdint>
#include <span>

#include "core/format/format.h"
#include "core/support/names.h"

namespace quantlens {

enum class BlockOrder : std::uint8_t {
    Canonical,        ///< Block (o, b) is in slot o·B + b, as in files.
    InputBlockMajor,  ///< Block (o, b) is in slot b·N + o.
    /// Rows go in bands of 16. The 16 blocks of a band that share b form a tile, whose slots are consecutive, and
    /// inside it the blocks take turns piece by piece (see `pieceAt`). Rows after the last whole band stay canonical.
    RowInterleaved,
};

inline constexpr std::array<Named<BlockOrder>, 3> kBlockOrders{{
    {BlockOrder::Canonical, "canonical"},
    {BlockOrder::InputBlockMajor, "input-block-major"},
    {BlockOrder::RowInterleaved, "row-interleaved"},
}};

constexpr std::string_view nameOf(BlockOrder order) {
    return nameIn(kBlockOrders, order);
}

/// The orders that a weight of this format can be in. A dense one has no blocks to move.
constexpr std::span<const Named<BlockOrder>> ordersOf(const Format& format) {
    return std::span(kBlockOrders).first(format.isPacked() ? kBlockOrders.size() : 1);
}

/// Sixteen 4-byte pieces fill a cache line, and one vector or a whole number of them on every instruction set.
inline constexpr int kTileRows = 16;

/// Bytes of a block that stay together in a tile. Row r of the tile has them at `kTileRows · first + r · size`.
struct Piece {
    int first;
    int size;
};

/// The piece that holds a byte of a packed block. Pieces are 4-byte words aligned with the codes, so that a word
/// holds the codes of four consecutive weights; the first and the last piece may be shorter.
constexpr Piece pieceAt(const Format& format, int byte) {
    const int head = format.field(Role::Code).slices[0].firstBit / 8 % 4;
    if (byte < head) {
        return {0, head};
    }
    const int first = byte - (byte - head) % 4;
    return {first, std::min(4, format.blockBytes - first)};
}

struct BlockIndex {
    std::int64_t row = 0;
    std::int64_t block = 0;

    friend bool operator==(const BlockIndex&, const BlockIndex&) = default;
};

/// The N × B blocks of a weight, and where each order puts them.
struct BlockGrid {
    std::int64_t rows = 0;
    std::int64_t blocksPerRow = 0;

    [[nodiscard]] constexpr std::int64_t count() const { return rows * blocksPerRow; }
    /// The rows that are in whole bands.
    [[nodiscard]] constexpr std::int64_t bandedRows() const { return rows - rows % kTileRows; }

    [[nodiscard]] constexpr std::int64_t slotOf(BlockOrder order, BlockIndex at) const {
        if (order == BlockOrder::InputBlockMajor) {
            return at.block * rows + at.row;
        }
        if (order == BlockOrder::RowInterleaved && at.row < bandedRows()) {
            const std::int64_t lane = at.row % kTileRows;
            return (at.row - lane) * blocksPerRow + at.block * kTileRows + lane;
        }
        return at.row * blocksPerRow + at.block;
    }

    [[nodiscard]] constexpr BlockIndex blockAt(BlockOrder order, std::int64_t slot) const {
        if (order == BlockOrder::InputBlockMajor) {
            return {slot % rows, slot / rows};
        }
        if (order == BlockOrder::RowInterleaved && slot < bandedRows() * blocksPerRow) {
            const std::int64_t tile = slot / kTileRows;
            return {tile / blocksPerRow * kTileRows + slot % kTileRows, tile % blocksPerRow};
        }
        return {slot / blocksPerRow, slot % blocksPerRow};
    }

    /// Whether canonical and input-block-major order are the same bytes, so that no test can tell them apart.
    [[nodiscard]] constexpr bool ordersCoincide() const { return rows <= 1 || blocksPerRow <= 1; }
    /// How many blocks have the same slot in canonical and in input-block-major order.
    [[nodiscard]] std::int64_t blocksThatStay() const;

    friend bool operator==(const BlockGrid&, const BlockGrid&) = default;
};

}  // namespace quantlens
