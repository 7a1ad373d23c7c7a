#include "core/analysis/block_measures.h"

#include <array>

#include "core/format/decode.h"
#include "core/format/fields.h"
#include "core/support/magnitude.h"

namespace quantlens {
namespace {

using WholeBlock = std::array<std::byte, kMaxBlockBytes>;

WholeBlock wholeBlockOf(const Storage& storage, BlockIndex block) {
    WholeBlock bytes;
    storage.copyBlocks(block, std::span(bytes).first(storage.format().blockBytes));
    return bytes;
}

}  // namespace

float largestScale(const Storage& storage, BlockIndex block) {
    const WholeBlock bytes = wholeBlockOf(storage, block);
    const Field& scale = storage.format().field(Role::Scale);
    float largest = 0;
    for (int item = 0; item < scale.count; ++item) {
        largest = largerMagnitude(largest, static_cast<float>(itemValue(scale, readItem(scale, item, bytes.data()))));
    }
    return largest;
}

float largestWeight(const Storage& storage, BlockIndex block) {
    std::array<float, kMaxBlockSize> buffer;
    const std::span<float> weights(buffer.data(), storage.format().blockSize);
    decodeBlocks(storage.format(), wholeBlockOf(storage, block).data(), weights);
    float largest = 0;
    for (const float weight : weights) {
        largest = largerMagnitude(largest, weight);
    }
    return largest;
}

std::int64_t firstByteOf(const Format& format, BlockGrid grid, BlockOrder order, BlockIndex block) {
    const std::int64_t slot = grid.slotOf(order, block);
    if (order != BlockOrder::RowInterleaved || block.row >= grid.bandedRows()) {
        return slot * format.blockBytes;
    }
    const std::int64_t lane = slot % kTileRows;
    return (slot - lane) * format.blockBytes + lane * pieceAt(format, 0).size;
}

}  // namespace quantlens
