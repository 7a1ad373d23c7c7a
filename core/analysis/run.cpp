#include "core/analysis/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/analysis/multiplier.h"
#include "core/dispatch/matmul.h"
#include "core/format/table.h"

namespace quantlens {
namespace {

BlockOrder orderAtLoad(const TensorView& weight, const RunSettings& settings) {
    const bool followsKernel = settings.kernel != nullptr && !settings.prepackWeights;
    return settings.order.value_or(followsKernel ? settings.kernel->order() : weight.order());
}

/// A short call is repeated and its best time kept, since the first one pays for cold caches and for waking threads,
/// and any of them may have to share a core with a window that is drawing.
template <class Call>
double fastestSecondsOf(const Call& call) {
    constexpr double kBudgetSeconds = 0.04;
    constexpr int kMostCalls = 7;
    double fastest = std::numeric_limits<double>::infinity();
    double spent = 0;
    for (int calls = 0; calls < kMostCalls && spent < kBudgetSeconds; ++calls) {
        const auto start = std::chrono::steady_clock::now();
        call();
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        fastest = std::min(fastest, seconds);
        spent += seconds;
    }
    return fastest;
}

Shape outputShapeOf(const GroundTruth& truth) {
    return matmulShape(truth.x.shape(), truth.weight.shape());
}

/// A run in which the dispatcher had no part.
Run undispatchedRun(const GroundTruth& truth, RunSource source, std::string name, std::span<const float> output) {
    Run run{.source = source,
            .name = std::move(name),
            .order = truth.weight.order(),
            .storage = truth.weight.storage().bytes().kind(),
            .output = TensorView::copyOf(output, outputShapeOf(truth)),
            .verdict = judgeForeign(truth, output)};
    run.trace.activation = {truth.x.rows(), truth.x.columns()};
    run.trace.key = {Operation::Matmul, OperandKey::of(truth.x), OperandKey::of(truth.weight)};
    return run;
}

Run runOfUserKernel(const GroundTruth& truth, const UserKernel& kernel, Progress* progress) {
    UserCall call = callUserKernel(kernel, truth.x, truth.weight, progress);
    Run run = undispatchedRun(truth, RunSource::UserKernel, kernel.name(), call.output);
    run.settings.userKernel = kernel;
    run.trace.key = KernelKey::matmul(*kernel.format, kernel.order);
    run.order = run.trace.key.weight.order();
    run.storage = StorageKind::Borrowed;
    run.seconds = call.seconds;
    run.call = std::move(call.report);
    return run;
}

TensorView activationOfKernel(const Kernel* kernel, const TensorView& x) {
    return kernel != nullptr ? TensorView::copyOf(activationAsRounded(*kernel, x), x.shape()) : x;
}

Run runOfDispatcher(const GroundTruth& truth, const RunSettings& settings, Progress* progress) {
    checkFaults(settings.faults, truth.weight.format());
    Run run{.settings = settings};
    const std::optional<Registry> ownRegistry =
        settings.packs == allPacks() ? std::nullopt : std::optional(Registry(settings.packs));
    const MatmulOptions options{.registry = ownRegistry ? &*ownRegistry : nullptr,
                                .precision = settings.precision,
                                .provider = checkedProviderName(settings.provider),
                                .kernel = settings.kernel,
                                .threads = settings.threads,
                                .prepackWeights = settings.prepackWeights,
                                .strict = settings.strict,
                                .mode = settings.mode,
                                .trace = &run.trace,
                                .progress = progress};
    // This owns the prepacked bytes, which `weight` may only borrow.
    const TensorView loaded = truth.weight.prepack(orderAtLoad(truth.weight, settings), options.parallelism());
    const TensorView weight = settings.storage ? loaded.storedAs(*settings.storage) : loaded;
    const HeapBytes memory = Bytes::allocate(float32Format().bytesFor(truth.cellCount()));
    const std::span<float> output = memory.as<float>();
    // A cell that the kernel does not write must not pass on what an earlier run left in this memory.
    std::ranges::fill(output, std::numeric_limits<float>::quiet_NaN());
    Scope scope;
    run.seconds = fastestSecondsOf([&] {
        scope.reset();
        matmul(truth.x, weight, output, scope, options);
    });
    if (!settings.faults.empty()) {
        const TensorView x = activationOfKernel(run.trace.kernel, truth.x);
        std::ranges::copy(replayFaults(settings.faults, x, truth.weight, options.parallelism()), output.begin());
    }
    run.name = run.trace.kernelName();
    run.order = weight.order();
    run.storage = weight.storage().bytes().kind();
    run.output = {memory.bytes, float32Format(), outputShapeOf(truth)};
    run.verdict = judge(truth, output, run.trace.arithmetic());
    return run;
}

}  // namespace

Run runMatmul(const GroundTruth& truth, const RunSettings& settings, Progress* progress) {
    Run run = settings.userKernel ? runOfUserKernel(truth, *settings.userKernel, progress)
                                  : runOfDispatcher(truth, settings, progress);
    truth.weight.storage().bytes().throwIfChanged();
    if (run.seconds > 0) {
        const std::int64_t bytes = truth.weight.format().bytesFor(truth.weight.shape().elementCount()) +
                                   float32Format().bytesFor(truth.x.shape().elementCount() + truth.cellCount());
        run.gigabytesPerSecond = static_cast<double>(bytes) / run.seconds / 1e9;
        run.gigaflops =
            2.0 * static_cast<double>(truth.cellCount()) * static_cast<double>(truth.x.columns()) / run.seconds / 1e9;
    }
    return run;
}

Run runOfOutput(const GroundTruth& truth, const TensorView& output, std::string name) {
    const bool isFlat = output.rank() == 1;
    if (output.shape().elementCount() != truth.cellCount() || (!isFlat && output.columns() != truth.columns)) {
        const bool looksTransposed = output.rows() == truth.columns && output.columns() == truth.rows;
        throw Error(fmt::format("the output {} does not fit: the activation {} times the weight {} gives {}{}",
                                output.shape().toString(), truth.x.shape().toString(), truth.weight.shape().toString(),
                                outputShapeOf(truth).toString(), looksTransposed ? ", so it looks transposed" : ""));
    }
    return undispatchedRun(truth, RunSource::Foreign, std::move(name), output.decode());
}

std::optional<ErrorSplit> splitError(const GroundTruth& truth, const Run& run, Parallelism parallelism) {
    const Kernel* kernel = run.trace.kernel;
    if (kernel == nullptr || kernel->rounding.round == nullptr) {
        return std::nullopt;
    }
    Product rounded =
        Multiplier(activationOfKernel(kernel, truth.x), parallelism).times(MisreadWeight(truth.weight), parallelism);
    const std::vector<float> asFloats(rounded.values.begin(), rounded.values.end());
    return ErrorSplit{relativeRmsError(truth.values, asFloats), relativeRmsError(rounded.values, run.output.floats()),
                      std::move(rounded.values)};
}

}  // namespace quantlens
