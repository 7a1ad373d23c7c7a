#include "core/tensor/storage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/format/decode.h"
#include "core/format/table.h"
#include "core/support/error.h"

namespace quantlens {

Storage::Storage(Bytes bytes, const Format& format, std::int64_t rows, std::int64_t columns, BlockOrder order)
    : bytes_(std::move(bytes)),
      format_(&format),
      grid_{rows, columns / format.blockSize},
      order_(format.isPacked() ? order : BlockOrder::Canonical) {
    if (columns % format.blockSize != 0) {
        throw Error(fmt::format("a row of {} weights is not a multiple of {}'s block of {}", columns, format.name,
                                format.blockSize));
    }
    const std::int64_t needed = grid_.count() * format.blockBytes;
    if (bytes_.size() != needed) {
        throw Error(fmt::format("a {} tensor of [{}, {}] takes {} bytes, not {}", format.name, rows, columns, needed,
                                bytes_.size()));
    }
}

const Format& Storage::format() const {
    return format_ == nullptr ? float32Format() : *format_;
}

void copyBlockFromTile(const Format& format, const std::byte* tile, int lane, std::byte* block) {
    const auto copyPiece = [&](std::ptrdiff_t first, std::ptrdiff_t size) {
        std::memcpy(block + first, tile + kTileRows * first + lane * size, size);
    };
    int byte = pieceAt(format, 0).size;
    copyPiece(0, byte);
    for (; byte + 4 <= format.blockBytes; byte += 4) {
        copyPiece(byte, 4);
    }
    if (byte < format.blockBytes) {
        copyPiece(byte, format.blockBytes - byte);
    }
}

void Storage::copyBlocks(BlockIndex first, std::span<std::byte> destination) const {
    const std::int64_t blockBytes = format().blockBytes;
    const std::int64_t count = std::ssize(destination) / blockBytes;
    if (first.row < 0 || first.row >= grid_.rows || first.block < 0 || first.block + count > grid_.blocksPerRow) {
        throw Error(fmt::format("{} blocks from ({}, {}) are outside a grid of {} × {}", count, first.row, first.block,
                                grid_.rows, grid_.blocksPerRow));
    }
    const bool inTiles = order_ == BlockOrder::RowInterleaved && first.row < grid_.bandedRows();
    if (!inTiles && order_ != BlockOrder::InputBlockMajor) {
        bytes_.copyInto(grid_.slotOf(order_, first) * blockBytes, destination);
        return;
    }
    for (std::int64_t i = 0; i < count; ++i) {
        const std::span<std::byte> block = destination.subspan(i * blockBytes, blockBytes);
        const std::int64_t slot = grid_.slotOf(order_, {first.row, first.block + i});
        if (!inTiles) {
            bytes_.copyInto(slot * blockBytes, block);
            continue;
        }
        const int lane = static_cast<int>(slot % kTileRows);
        const std::int64_t tileOffset = (slot - lane) * blockBytes;
        if (bytes_.data() != nullptr) {
            copyBlockFromTile(format(), bytes_.data() + tileOffset, lane, block.data());
        } else {
            std::array<std::byte, std::size_t{kTileRows} * kMaxBlockBytes> tile;
            bytes_.copyInto(tileOffset, std::span(tile).first(kTileRows * blockBytes));
            copyBlockFromTile(format(), tile.data(), lane, block.data());
        }
    }
}

void Storage::decodeWholeBlocks(BlockIndex first, std::span<float> weights) const {
    const Format& blocks = format();
    if (bytes_.data() != nullptr && order_ != BlockOrder::RowInterleaved) {
        const std::int64_t slotStep = order_ == BlockOrder::Canonical ? 1 : grid_.rows;
        decodeBlocks(blocks, bytes_.data() + grid_.slotOf(order_, first) * blocks.blockBytes, weights,
                     slotStep * blocks.blockBytes);
        return;
    }
    std::array<std::byte, 16384> buffer;
    const std::int64_t blocksAtOnce = std::ssize(buffer) / blocks.blockBytes;
    while (!weights.empty()) {
        const std::int64_t count = std::min(std::ssize(weights), blocksAtOnce * blocks.blockSize);
        copyBlocks(first, std::span(buffer).first(blocks.bytesFor(count)));
        decodeBlocks(blocks, buffer.data(), weights.first(count));
        weights = weights.subspan(count);
        first.block += blocksAtOnce;
    }
}

void Storage::decode(std::int64_t firstElement, std::span<float> weights) const {
    const std::int64_t blockSize = format().blockSize;
    const std::int64_t rowLength = columns();
    if (firstElement < 0 || firstElement + std::ssize(weights) > grid_.rows * rowLength) {
        throw Error(fmt::format("{} weights from {} are outside storage of {}", weights.size(), firstElement,
                                grid_.rows * rowLength));
    }
    while (!weights.empty()) {
        const std::int64_t column = firstElement % rowLength;
        const BlockIndex at{firstElement / rowLength, column / blockSize};
        const std::int64_t skipped = column % blockSize;
        std::int64_t count = std::min(std::ssize(weights), rowLength - column);
        if (skipped == 0 && count >= blockSize) {
            count -= count % blockSize;
            decodeWholeBlocks(at, weights.first(count));
        } else {
            std::array<float, kMaxBlockSize> block;
            decodeWholeBlocks(at, std::span(block).first(blockSize));
            count = std::min(count, blockSize - skipped);
            std::copy_n(block.begin() + skipped, count, weights.begin());
        }
        weights = weights.subspan(count);
        firstElement += count;
    }
}

}  // namespace quantlens
