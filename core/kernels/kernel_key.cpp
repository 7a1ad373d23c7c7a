#include "core/kernels/kernel_key.h"

#include <fmt/format.h>

#include "core/format/table.h"
#include "core/tensor/tensor_view.h"

namespace quantlens {
namespace {

/// Indexed by BlockOrder.
constexpr std::array kBlockedLayouts{LayoutClass::BlockedCanonical, LayoutClass::BlockedInputBlockMajor,
                                     LayoutClass::BlockedRowInterleaved};

}  // namespace

OperandKey OperandKey::of(const Format& format, BlockOrder order) {
    return {&format, format.isPacked() ? kBlockedLayouts[static_cast<int>(order)] : LayoutClass::Contiguous};
}

OperandKey OperandKey::of(const TensorView& view) {
    const std::int64_t rowLength = view.storage().columns();
    const bool isWholeRows = view.columns() == rowLength && (rowLength == 0 || view.offset() % rowLength == 0);
    if (!view.isContiguous() || (view.format().isPacked() && !isWholeRows)) {
        return {&view.format(), LayoutClass::Strided};
    }
    return of(view.format(), view.order());
}

BlockOrder OperandKey::order() const {
    for (const Named<BlockOrder>& order : kBlockOrders) {
        if (kBlockedLayouts[static_cast<int>(order.value)] == layout) {
            return order.value;
        }
    }
    return BlockOrder::Canonical;
}

std::string OperandKey::toString() const {
    return fmt::format("{} {}", format == nullptr ? "none" : format->name, nameOf(layout));
}

KernelKey KernelKey::matmul(const Format& weightFormat, BlockOrder order) {
    return {Operation::Matmul, OperandKey::of(float32Format()), OperandKey::of(weightFormat, order)};
}

std::string KernelKey::toString() const {
    return fmt::format("matmul({}, {})", activation.toString(), weight.toString());
}

}  // namespace quantlens
