#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/kernels/kernel.h"

namespace quantlens {

struct WeightShape {
    std::int64_t out = 0;
    std::int64_t in = 0;
};

struct BenchmarkResult;

/// Each format, shape and row count is one case. Each order, precision, provider and thread count is a contender in it.
struct BenchmarkPlan {
    std::vector<const Format*> formats;
    std::vector<WeightShape> shapes{{4096, 4096}};
    std::vector<std::int64_t> rows{1, 32, 512};
    /// Empty means the order that `prepackForMatmul` picks for each provider.
    std::vector<BlockOrder> orders;
    std::vector<Precision> precisions{Precision::Exact};
    /// An empty name is the dispatcher's choice. Another library's provider enters all of its paths.
    std::vector<std::string> providers{""};
    std::vector<int> threads{0};
    /// Further contenders, for the cases in their format.
    std::vector<const Kernel*> kernels;
    /// Rotate through more copies of the weight than any cache holds, as a decode step does.
    bool cold = false;
    /// Roughly how long each contender is timed in each case.
    double seconds = 0.2;
    /// Called with the results of each case as it is finished.
    std::function<void(const std::vector<BenchmarkResult>&)> onCase{};
};

struct BenchmarkResult {
    const Format* format = nullptr;
    WeightShape shape;
    std::int64_t rows = 0;
    BlockOrder order = BlockOrder::Canonical;
    /// What was allowed. The kernel may be more exact than that.
    Precision precision = Precision::Exact;
    int threads = 0;
    std::string kernel;
    std::string provider;

    double medianMs = 0;
    /// The interquartile range of the samples, as a share of the median.
    double spread = 0;
    /// Of the weight's bytes.
    double gigabytesPerSecond = 0;
    double gigaflops = 0;
    /// Of the worst output that was timed.
    double relativeRmsError = 0;
    std::int64_t diverged = 0;

    /// The limits, timed in turns with the contenders: only reading the same weights, and only the multiply-add of
    /// this kernel's arithmetic. Zero where there is no loop to measure one.
    double bandwidthLimit = 0;
    double gigaflopsLimit = 0;

    [[nodiscard]] double bandwidthShare() const { return bandwidthLimit > 0 ? gigabytesPerSecond / bandwidthLimit : 0; }
    [[nodiscard]] double arithmeticShare() const { return gigaflopsLimit > 0 ? gigaflops / gigaflopsLimit : 0; }
    [[nodiscard]] bool isBandwidthBound() const { return bandwidthShare() > arithmeticShare(); }
    /// Of whichever limit it is nearer to.
    [[nodiscard]] double shareOfLimit() const { return isBandwidthBound() ? bandwidthShare() : arithmeticShare(); }
};

/// Q4_0, Q5_0, Q5_1, Q8_0, Q4_K, Q5_K and Q6_K.
std::vector<const Format*> coreFormats();

/// Times whole dispatched calls, with the activation's rounding and without the prepack. Throws an Error, before it
/// times anything, if the plan asks for what cannot run.
std::vector<BenchmarkResult> runBenchmark(const BenchmarkPlan& plan, Progress* progress = nullptr);

}  // namespace quantlens
