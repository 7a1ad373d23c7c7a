#include "core/dispatch/bridge.h"

namespace quantlens {

bool cutsABand(const TensorView& weight) {
    if (OperandKey::of(weight).layout != LayoutClass::BlockedRowInterleaved || weight.shape().elementCount() == 0) {
        return false;
    }
    const std::int64_t first = weight.offset() / weight.columns();
    const std::int64_t end = first + weight.rows();
    return first % kTileRows != 0 || (end % kTileRows != 0 && end != weight.storage().grid().rows);
}

std::string_view obstacleToAddressing(const TensorView& weight) {
    if (weight.shape().elementCount() == 0) {
        return "the weight is empty";
    }
    if (OperandKey::of(weight).layout == LayoutClass::Strided) {
        return "the weight is a strided view, and kernels take whole consecutive rows";
    }
    return cutsABand(weight) ? "the weight is narrowed to part of a row-interleaved band of 16 rows" : "";
}

std::optional<WeightBlocks> addressWeight(const Kernel& kernel, const TensorView& weight) {
    const std::byte* data = weight.storage().bytes().data();
    if (data == nullptr || weight.rank() != 2 || kernel.key.weight != OperandKey::of(weight) ||
        !obstacleToAddressing(weight).empty()) {
        return std::nullopt;
    }
    const Format& format = weight.format();
    if (weight.order() == BlockOrder::InputBlockMajor) {
        const std::int64_t firstRow = weight.offset() / weight.columns();
        return WeightBlocks{&format, weight.order(), data + firstRow * format.blockBytes, format.blockBytes,
                            weight.storage().grid().rows * format.blockBytes};
    }
    return WeightBlocks{&format, weight.order(), data + format.bytesFor(weight.offset()),
                        format.bytesFor(weight.columns()), format.blockBytes};
}

}  // namespace quantlens
