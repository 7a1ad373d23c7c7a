#pragma once

#include "core/kernels/simd/sweep.h"
#include "core/kernels/simd/unpacker.h"
#include "core/tensor/interleave.h"

/// Gives the loops row-interleaved tiles, whatever order the weight is in. This is all that a block order changes.
namespace quantlens::simd {

/// A format's compiled unpacker, as a value, so that the loops are not compiled again for each format.
struct TileCodec {
    int zero;
    void (*interleave)(const std::byte* blocks, std::int64_t rowStride, std::int64_t blockStride, std::int64_t count,
                       std::byte* tiles);
    void (*unpack)(TileRun run, std::byte* slabs);
};

template <class V, PieceCounts Pieces>
[[gnu::flatten]] void interleaveTiles(const std::byte* blocks, std::int64_t rowStride, std::int64_t blockStride,
                                      std::int64_t count, std::byte* tiles) {
    constexpr std::int64_t kTileBytes =
        std::int64_t{kTileRows} * (Pieces.headBytes + 4 * Pieces.words + Pieces.tailBytes);
    for (std::int64_t tile = 0; tile < count; ++tile) {
        // Left to itself the compiler keeps a pointer for each of the 16 rows, and has no registers for them.
        interleaveTile<V>(Pieces, afresh<V>(blocks + tile * blockStride), rowStride, tiles + tile * kTileBytes);
    }
}

template <class V, const Format& F>
inline constexpr TileCodec kCodec{codeRangeOf(F).zero, interleaveTiles<V, pieceCounts(F)>, unpackTiles<V, F>};

/// Whether a format gets loops of its own for few rows. Beside looking codes up in a codebook, storing them in a panel
/// costs next to nothing.
template <const Format& F>
inline constexpr bool kIsReadDirectly = F.codebook.empty();

/// Input-block-major order is contiguous along the outputs, so it wants wide sweeps, and the others long rows.
template <class V>
inline std::int64_t sweepOutsFor(const KernelCall& call) {
    return call.weight.order == BlockOrder::InputBlockMajor ? 512 : kTileRows;
}

/// The tiles of one band of a panel. Rows past the end of the weight read as zero blocks.
template <class V>
[[gnu::noinline]] TileRun tilesOf(const TileCodec& codec, const KernelCall& call, const Panel& panel, std::int64_t band,
                                  Scratch& scratch) {
    const WeightBlocks& weight = call.weight;
    const std::int64_t blockBytes = weight.format->blockBytes;
    const std::int64_t tileBytes = kTileRows * blockBytes;
    const int blockSizeLog2 = __builtin_ctz(weight.format->blockSize);
    const std::int64_t firstBlock = panel.firstColumn >> blockSizeLog2;
    const std::int64_t count = panel.columns >> blockSizeLog2;
    const std::int64_t firstOut = panel.firstOut + band * kTileRows;
    if (firstOut + kTileRows > call.out) {
        std::memset(scratch.blocks, 0, count * tileBytes);
        for (std::int64_t out = firstOut; out < call.out; ++out) {
            for (std::int64_t block = 0; block < count; ++block) {
                std::memcpy(scratch.blocks + block * tileBytes + (out - firstOut) * blockBytes,
                            weight.data + out * weight.rowStride + (firstBlock + block) * weight.blockStride,
                            blockBytes);
            }
        }
        codec.interleave(scratch.blocks, blockBytes, tileBytes, count, scratch.tiles);
        return {scratch.tiles, count, scratch.tiles, 0};
    }
    const std::byte* rows = weight.data + firstOut * weight.rowStride;
    if (weight.order == BlockOrder::RowInterleaved) {
        const std::byte* tiles = rows + firstBlock * tileBytes;
        // Past the longest tile, whose scale may come last and is read first.
        constexpr std::int64_t kAhead = std::int64_t{kTileRows} * kMaxBlockBytes;
        return {tiles, count, tiles + kAhead, tileBytes};
    }
    const std::byte* blocks = rows + firstBlock * weight.blockStride;
    codec.interleave(blocks, weight.rowStride, weight.blockStride, count, scratch.tiles);
    if (weight.order == BlockOrder::InputBlockMajor) {
        return {scratch.tiles, count, blocks + 2 * tileBytes, weight.blockStride};
    }
    // Sixteen short rows defeat the CPU's prefetcher, but the next band is one run of memory.
    return {scratch.tiles, count, rows + kTileRows * weight.rowStride + firstBlock * tileBytes, tileBytes};
}

/// The sweep for loops that read each tile once, and so go as fast as memory does. `body(run, panel, sums)` gets the
/// sums of the run's first band.
template <class V, class Body>
inline void sweepRuns(const TileCodec& codec, const KernelCall& call, Rectangle cells, Scratch& scratch,
                      const Body& body) {
    const bool isInPlace = call.weight.order == BlockOrder::RowInterleaved;
    // Memory is fastest when it is read in several streams, in short turns. Long tiles are scattered enough already.
    const std::int64_t streams = call.weight.format->blockSize < kMaxBlockSize ? 4 : 2;
    const Blocking blocking{sweepOutsFor<V>(call), isInPlace ? kMostColumns : kMostColumns / 2,
                            (isInPlace ? streams : 1) * kTileRows};
    sweep<V, 1>(call, cells, blocking, scratch, [&](const Panel& panel) {
        const std::int64_t together = panel.firstOut + panel.bands * kTileRows <= call.out ? panel.bands : 1;
        for (std::int64_t band = 0; band < panel.bands; band += together) {
            TileRun run = tilesOf<V>(codec, call, panel, band, scratch);
            if (together > 1) {
                // The CPU's own prefetcher does the far work here, and asking for much more than the next tile hinders
                // it.
                run.ahead = run.tiles + run.aheadStride + 256;
                run.bands = together;
                run.bandStride = kTileRows * call.weight.rowStride;
            }
            body(run, panel, panel.sums + band * panel.bandStride);
        }
    });
}

}  // namespace quantlens::simd
