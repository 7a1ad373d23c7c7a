#include "core/kernels/kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/arithmetic.h"
#include "core/tensor/bytes.h"

namespace quantlens {

void Provider::offer(const Format& format, const Kernel& model) {
    for (const auto& [order, orderName] : std::span(kBlockOrders).first(format.isPacked() ? kBlockOrders.size() : 1)) {
        Kernel& kernel = kernels.emplace_back(model);
        kernel.provider = name;
        kernel.key = KernelKey::matmul(format, order);
        kernel.name = fmt::format("{}/{}/{}", name, format.name, format.isPacked() ? orderName : "dense");
        if (kernel.precision() == Precision::Fast) {
            kernel.name += fmt::format("/{}", nameOf(kernel.arithmetic));
        }
    }
}

void runKernel(KernelFunction function, const KernelCall& call, Parallelism parallelism) {
    // Waking a second thread costs about as much as this many multiplications.
    constexpr std::int64_t kSmallestShare = 1 << 16;
    // Short enough that cancelling is prompt and a slow core holds nobody up for long.
    constexpr std::int64_t kLargestShare = 1 << 27;
    constexpr std::int64_t kMostOuts = 512;
    constexpr std::int64_t kMostRows = 6 * kRectangleRowStep;

    const std::int64_t rowsPerTask = roundUp(ceilDiv(call.rows, ceilDiv(call.rows, kMostRows)), kRectangleRowStep);
    const std::int64_t workPerOut = std::min(call.rows, rowsPerTask) * call.in;
    const std::int64_t evenShare = ceilDiv(call.out, threadCount(parallelism.threads));
    const std::int64_t wanted = std::min({evenShare, kMostOuts, ceilDiv(kLargestShare, workPerOut)});
    const std::int64_t outsPerTask = roundUp(std::max(wanted, kSmallestShare / workPerOut), kRectangleOutStep);
    const std::int64_t tasksAcross = ceilDiv(call.out, outsPerTask);
    parallelFor(tasksAcross * ceilDiv(call.rows, rowsPerTask), parallelism, [&](std::int64_t task) {
        thread_local const HeapBytes scratch = Bytes::allocate(kScratchBytes);
        const std::int64_t row = task / tasksAcross * rowsPerTask;
        const std::int64_t out = task % tasksAcross * outsPerTask;
        function(call, {row, std::min(row + rowsPerTask, call.rows), out, std::min(out + outsPerTask, call.out)},
                 scratch.writable.data());
    });
}

}  // namespace quantlens
