#include "core/tensor/relayout.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/support/arithmetic.h"
#include "core/tensor/interleave.h"

namespace quantlens {
namespace {

/// Whole blocks in memory: block (r, b) is at `data + r · rowStride + b · blockStride`.
struct WholeBlocks {
    const std::byte* data;
    std::int64_t rowStride;
    std::int64_t blockStride;
};

/// Copies in fixed 16-byte moves, the last of them overlapping, since a call to memcpy costs more than a block does.
void copyBlock(std::byte* to, const std::byte* from, int bytes) {
    for (int done = 0; done + 16 < bytes; done += 16) {
        std::memcpy(to + done, from + done, 16);
    }
    std::memcpy(to + bytes - 16, from + bytes - 16, 16);
}

/// Finds rows as whole blocks, and reads them into `buffer` where the storage does not hold them so.
WholeBlocks wholeBlocksOf(const Storage& source, std::int64_t firstRow, std::int64_t rows,
                          std::vector<std::byte>& buffer) {
    const std::int64_t blockBytes = source.format().blockBytes;
    const std::int64_t rowBytes = source.grid().blocksPerRow * blockBytes;
    const std::byte* data = source.bytes().data();
    if (data != nullptr && source.order() == BlockOrder::Canonical) {
        return {data + firstRow * rowBytes, rowBytes, blockBytes};
    }
    if (data != nullptr && source.order() == BlockOrder::InputBlockMajor) {
        return {data + firstRow * blockBytes, blockBytes, source.grid().rows * blockBytes};
    }
    buffer.resize(rows * rowBytes);
    for (std::int64_t row = 0; row < rows; ++row) {
        source.copyBlocks({firstRow + row, 0}, std::span(buffer).subspan(row * rowBytes, rowBytes));
    }
    return {buffer.data(), rowBytes, blockBytes};
}

}  // namespace

void relayout(const Storage& source, std::int64_t firstRow, BlockGrid grid, BlockOrder order, std::byte* destination,
              Parallelism parallelism) {
    // Enough rows that input-block-major runs span many cache lines, and few enough that their bytes stay in L2.
    constexpr std::int64_t kRowsPerTask = std::int64_t{4} * kTileRows;
    const int blockBytes = source.format().blockBytes;
    const PieceCounts pieces = pieceCounts(source.format());
    parallelFor(ceilDiv(grid.rows, kRowsPerTask), parallelism, [&](std::int64_t task) {
        const std::int64_t top = task * kRowsPerTask;
        const std::int64_t rows = std::min(kRowsPerTask, grid.rows - top);
        std::vector<std::byte> buffer;
        const WholeBlocks from = wholeBlocksOf(source, firstRow + top, rows, buffer);
        const auto slotAddress = [&](std::int64_t row, std::int64_t block) {
            return destination + grid.slotOf(order, {top + row, block}) * blockBytes;
        };
        const std::int64_t tiledRows = order == BlockOrder::RowInterleaved ? rows - rows % kTileRows : 0;
        for (std::int64_t row = 0; row < tiledRows; row += kTileRows) {
            for (std::int64_t block = 0; block < grid.blocksPerRow; ++block) {
                interleaveTile<BaselineVectors>(pieces, from.data + row * from.rowStride + block * from.blockStride,
                                                from.rowStride, slotAddress(row, block));
            }
        }
        const std::int64_t rowStep = order == BlockOrder::InputBlockMajor ? blockBytes : grid.blocksPerRow * blockBytes;
        for (std::int64_t block = 0; block < grid.blocksPerRow && tiledRows < rows; ++block) {
            std::byte* to = slotAddress(tiledRows, block);
            for (std::int64_t row = tiledRows; row < rows; ++row) {
                copyBlock(to + (row - tiledRows) * rowStep, from.data + row * from.rowStride + block * from.blockStride,
                          blockBytes);
            }
        }
    });
}

}  // namespace quantlens
