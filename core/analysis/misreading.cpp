#include "core/analysis/misreading.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/format/decode.h"

namespace quantlens {

Misreading::Misreading(const Format& actual, const FaultSet& faults) : format(actual) {
    checkFaults(faults, actual);
    for (const Fault* fault : faults) {
        add(*fault);
    }
}

void Misreading::add(const Fault& fault, bool variant) {
    (variant ? fault.applyVariant : fault.apply)(*this);
    changesBlocks = changesBlocks || fault.group == FaultGroup::InsideBlock;
}

bool Misreading::canRead(const TensorView& weight) const {
    return !changesWeight() || !weight.format().isPacked() || hasWholeBlocks(weight);
}

bool hasWholeBlocks(const TensorView& weight) {
    return weight.isContiguous() && weight.columns() == weight.storage().columns() && weight.columns() > 0 &&
           weight.offset() % weight.columns() == 0;
}

MisreadWeight::MisreadWeight(TensorView weight, const Misreading& misreading)
    : weight_(std::move(weight)),
      misreading_(misreading),
      grid_{weight_.rows(), weight_.columns() / weight_.format().blockSize} {
    if (!misreading.canRead(weight_)) {
        throw Error("faults in reading a weight need whole rows of blocks, and this view cuts across them");
    }
}

BlockIndex MisreadWeight::blockInSlot(std::int64_t slot) const {
    const BlockIndex wanted = grid_.blockAt(BlockOrder::Canonical, slot);
    return grid_.blockAt(misreading_.storedOrder, grid_.slotOf(misreading_.assumedOrder, wanted));
}

BlockIndex MisreadWeight::sourceOf(std::int64_t row, std::int64_t input) const {
    const std::int64_t element = isTransposed() ? input * weight_.rows() + row : row * weight_.columns() + input;
    return blockInSlot(element / weight_.format().blockSize);
}

void MisreadWeight::decodeBlock(BlockIndex at, float* values) const {
    const Format& format = misreading_.changesBlocks ? misreading_.format : weight_.format();
    std::array<std::byte, kMaxBlockBytes> bytes;
    weight_.storage().copyBlocks({weight_.offset() / weight_.columns() + at.row, at.block},
                                 std::span(bytes).first(format.blockBytes));
    if (!misreading_.changesBlocks) {
        decodeBlocks(format, bytes.data(), {values, static_cast<std::size_t>(format.blockSize)});
        return;
    }
    UnpackedBlock block;
    block.minimum = 0;
    unpackBlock(format, bytes.data(), block);
    constexpr float kSmallestNormalHalf = 0x1p-14F;
    if (std::abs(block.scales[0]) < kSmallestNormalHalf * format.factor) {
        block.scales[0] *= misreading_.subnormalFactor;
    }
    if (std::abs(block.minimum) < kSmallestNormalHalf) {
        block.minimum *= misreading_.subnormalFactor;
    }
    if (misreading_.ignoresScales) {
        std::copy_n(block.levels.begin(), format.blockSize, values);
    } else {
        expandBlock(format, block, values);
    }
}

void MisreadWeight::decodeInSequence(std::int64_t firstElement, std::span<float> values, PartlyUsedBlock& last) const {
    const bool packed = weight_.format().isPacked();
    const std::int64_t unit = packed ? weight_.format().blockSize : weight_.columns();
    while (!values.empty()) {
        const std::int64_t slot = firstElement / unit;
        const std::int64_t skipped = firstElement % unit;
        const std::int64_t count = std::min(std::ssize(values), unit - skipped);
        if (!packed) {
            weight_.decodeRow(slot, values.first(count), skipped);
        } else if (count == unit) {
            decodeBlock(blockInSlot(slot), values.data());
        } else {
            if (std::exchange(last.slot, slot) != slot) {
                decodeBlock(blockInSlot(slot), last.values.data());
            }
            std::copy_n(last.values.begin() + skipped, count, values.begin());
        }
        values = values.subspan(count);
        firstElement += count;
    }
}

void MisreadWeight::decodeBand(std::int64_t firstRow, std::span<float> values) const {
    if (!misreading_.changesWeight() || values.empty()) {
        weight_.decodeRows(firstRow, values);
        return;
    }
    const std::int64_t in = weight_.columns();
    const std::int64_t rows = std::ssize(values) / in;
    const std::int64_t used = misreading_.skipsLastBlock ? in - weight_.format().blockSize : in;
    std::ranges::fill(values, 0.0F);
    PartlyUsedBlock last;
    if (isTransposed()) {
        for (std::int64_t input = 0; input < used; ++input) {
            decodeInSequence(input * weight_.rows() + firstRow, values.subspan(input * rows, rows), last);
        }
        return;
    }
    for (std::int64_t row = 0; row < rows; ++row) {
        decodeInSequence((firstRow + row) * in, values.subspan(row * in, used), last);
    }
}

}  // namespace quantlens
