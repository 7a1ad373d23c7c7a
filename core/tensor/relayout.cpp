#include "core/tensor/relayout.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/format/descriptions.h"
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

/// Rows [top, top + rows) of the destination's grid, and where they come from.
struct RowMove {
    WholeBlocks from;
    std::int64_t top;
    std::int64_t rows;
    BlockGrid grid;
    BlockOrder order;
    std::byte* destination;
};

void prefetchRun(const std::byte* first, std::int64_t bytes) {
    for (std::int64_t byte = 0; byte < bytes; byte += 64) {
        __builtin_prefetch(first + byte);
    }
}

[[gnu::always_inline]] inline void moveRows(PieceCounts pieces, const RowMove& move) {
    const auto [from, top, rows, grid, order, destination] = move;
    const std::int64_t blockBytes = pieces.headBytes + 4 * pieces.words + pieces.tailBytes;
    const std::int64_t tiledRows = order == BlockOrder::RowInterleaved ? rows - rows % kTileRows : 0;
    // Many short rows defeat the CPU's prefetcher, but in a canonical source the rows after them are one run.
    for (std::int64_t row = 0; row < tiledRows; row += kTileRows) {
        const std::byte* band = from.data + row * from.rowStride;
        std::byte* tiles = destination + grid.slotOf(order, {top + row, 0}) * blockBytes;
        for (std::int64_t block = 0; block < grid.blocksPerRow; ++block) {
            prefetchRun(band + kTileRows * (from.rowStride + block * blockBytes), kTileRows * blockBytes);
            interleaveTile<BaselineVectors>(pieces, band + block * from.blockStride, from.rowStride,
                                            tiles + block * kTileRows * blockBytes);
        }
    }
    const bool isInputMajor = order == BlockOrder::InputBlockMajor;
    const std::int64_t rowStep = (isInputMajor ? 1 : grid.blocksPerRow) * blockBytes;
    const std::int64_t blockStep = (isInputMajor ? grid.rows : 1) * blockBytes;
    for (std::int64_t block = 0; block < grid.blocksPerRow && tiledRows < rows; ++block) {
        std::byte* to = destination + grid.slotOf(order, {top + tiledRows, block}) * blockBytes;
        const std::byte* ahead = from.data + rows * (from.rowStride + block * blockBytes);
        for (std::int64_t row = tiledRows; row < rows; ++row, to += rowStep) {
            prefetchRun(ahead + row * blockBytes, blockBytes);
            prefetchRun(to + 2 * blockStep, blockBytes);
            std::memcpy(to, from.data + row * from.rowStride + block * from.blockStride, blockBytes);
        }
    }
}

template <PieceCounts Pieces>
void moveRowsOfKnownSize(const RowMove& move) {
    moveRows(Pieces, move);
}

/// A block is too small to repay a call to memcpy, so the table's formats get loops compiled for their sizes.
template <std::size_t... Index>
void moveRowsOf(const Format& format, const RowMove& move, std::index_sequence<Index...> /*table*/) {
    const auto moveIfFormatIs = [&]<const Format & F>() {
        if constexpr (F.isPacked()) {
            if (&format == &F) {
                moveRowsOfKnownSize<pieceCounts(F)>(move);
                return true;
            }
        }
        return false;
    };
    if (!(moveIfFormatIs.template operator()<*describe::kTable[Index]>() || ...)) {
        moveRows(pieceCounts(format), move);
    }
}

}  // namespace

void relayout(const Storage& source, std::int64_t firstRow, BlockGrid grid, BlockOrder order, std::byte* destination,
              Parallelism parallelism) {
    // Enough rows that input-block-major runs span many cache lines, and few enough that their bytes stay in L2.
    constexpr std::int64_t kRowsPerTask = std::int64_t{2} * kTileRows;
    parallelFor(ceilDiv(grid.rows, kRowsPerTask), parallelism, [&](std::int64_t task) {
        const std::int64_t top = task * kRowsPerTask;
        const std::int64_t rows = std::min(kRowsPerTask, grid.rows - top);
        std::vector<std::byte> buffer;
        moveRowsOf(source.format(),
                   {wholeBlocksOf(source, firstRow + top, rows, buffer), top, rows, grid, order, destination},
                   std::make_index_sequence<describe::kTable.size()>());
    });
}

}  // namespace quantlens
