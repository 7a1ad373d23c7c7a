#include "core/dispatch/adapters.h"

#include <algorithm>

#include "core/format/table.h"
#include "core/support/arithmetic.h"

namespace quantlens {

const float* Adapters::denseActivation(const TensorView& x) const {
    if (!x.floats().empty()) {
        return x.floats().data();
    }
    const std::int64_t count = x.shape().elementCount();
    const std::span<std::byte> memory = scope.allocate(float32Format().bytesFor(count));
    auto* values = reinterpret_cast<float*>(memory.data());
    if (x.storage().bytes().data() == nullptr && OperandKey::of(x) == OperandKey::of(float32Format())) {
        x.storage().bytes().copyInto(float32Format().bytesFor(x.offset()), memory);
        trace.record(AdapterKind::Snapshot, std::ssize(memory));
    } else {
        x.decode({values, static_cast<std::size_t>(count)}, parallelism);
        trace.record(AdapterKind::Gather, std::ssize(memory));
    }
    return values;
}

const void* Adapters::roundedActivation(const Kernel& kernel, const float* x, std::int64_t rows,
                                        std::int64_t in) const {
    if (kernel.rounding.round == nullptr) {
        return x;
    }
    const std::span<std::byte> memory = scope.allocate(kernel.rounding.bytes(rows, in));
    // Below this many values, one thread is done before a second has started.
    constexpr std::int64_t kValuesPerTask = 1 << 14;
    const std::int64_t rowsPerTask =
        std::max(ceilDiv(kValuesPerTask, in), ceilDiv(rows, threadCount(parallelism.threads)));
    parallelFor(ceilDiv(rows, rowsPerTask), parallelism, [&](std::int64_t task) {
        kernel.rounding.round(x, rows, in, task * rowsPerTask, std::min(rows, (task + 1) * rowsPerTask), memory.data());
    });
    trace.record(
        kernel.arithmetic == Arithmetic::Int8 ? AdapterKind::QuantizeActivationI8 : AdapterKind::RoundActivationBf16,
        std::ssize(memory));
    return memory.data();
}

TensorView Adapters::addressableWeight(const TensorView& weight, BlockOrder order) const {
    if (order != weight.order()) {
        trace.record(AdapterKind::PrepackInputBlockMajor, weight.touchedBytes());
        return weight.prepack(order, scope.allocate(weight.touchedBytes()), parallelism);
    }
    const Bytes& bytes = weight.storage().bytes();
    if (bytes.data() != nullptr) {
        return weight;
    }
    // Rows narrowed out of an input-block-major weight are spread over all of its storage. In the other orders they
    // are one run of bytes, which matters for one matrix out of a tensor of many.
    const bool isOneRun = order != BlockOrder::InputBlockMajor;
    const std::span<std::byte> memory =
        scope.allocate(isOneRun ? weight.format().bytesFor(weight.shape().elementCount()) : bytes.size());
    bytes.copyInto(isOneRun ? weight.format().bytesFor(weight.offset()) : 0, memory);
    trace.record(AdapterKind::Snapshot, std::ssize(memory));
    return isOneRun ? TensorView(Bytes::borrow(memory), weight.format(), weight.shape(), order)
                    : weight.withBytes(Bytes::borrow(memory));
}

}  // namespace quantlens
