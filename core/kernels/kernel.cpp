#include "core/kernels/kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/arithmetic.h"
#include "core/tensor/bytes.h"

namespace quantlens {

void Provider::offer(const Format& format, const Kernel& model, std::optional<BlockOrder> only) {
    for (const auto& [order, orderName] : ordersOf(format)) {
        if (only && order != *only) {
            continue;
        }
        Kernel& kernel = kernels.emplace_back(model);
        kernel.provider = name;
        kernel.key = KernelKey::matmul(format, order);
        kernel.name = fmt::format("{}/{}/{}", name, format.name, format.isPacked() ? orderName : "dense");
        if (kernel.precision() == Precision::Fast) {
            kernel.name += fmt::format("/{}", nameOf(kernel.arithmetic));
        }
    }
}

void runKernel(const Kernel& kernel, const KernelCall& call, Parallelism parallelism) {
    // Waking a second thread costs about as much as this many multiplications.
    constexpr std::int64_t kSmallestTask = 1 << 17;
    // A slow core holds the others up for one task at most.
    constexpr std::int64_t kMostOuts = 512;

    const std::int64_t rowsThatFit =
        std::clamp(kernel.taskSize / (kRectangleOutStep * call.in), kRectangleRowStep, kMostRectangleRows);
    const std::int64_t rowsPerTask = roundUp(ceilDiv(call.rows, ceilDiv(call.rows, rowsThatFit)), kRectangleRowStep);
    const std::int64_t workPerOut = std::min(call.rows, rowsPerTask) * call.in;
    const std::int64_t steps = ceilDiv(call.out, kRectangleOutStep);
    const std::int64_t wanted = ceilDiv(call.out, std::min(kMostOuts, ceilDiv(kernel.taskSize, workPerOut)));
    const std::int64_t worthwhile = ceilDiv(call.out * workPerOut, kSmallestTask);
    const std::int64_t across = std::min({roundUp(wanted, threadCount(parallelism.threads)), worthwhile, steps});
    parallelFor(across * ceilDiv(call.rows, rowsPerTask), parallelism, [&](std::int64_t task) {
        thread_local const HeapBytes scratch = Bytes::allocate(kScratchBytes);
        const std::int64_t row = task / across * rowsPerTask;
        const auto edge = [&](std::int64_t index) {
            return std::min(steps * index / across * kRectangleOutStep, call.out);
        };
        kernel.function(call,
                        {row, std::min(row + rowsPerTask, call.rows), edge(task % across), edge(task % across + 1)},
                        scratch.writable.data());
    });
}

}  // namespace quantlens
