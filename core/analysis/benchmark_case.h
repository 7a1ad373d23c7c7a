#pragma once

#include <span>
#include <vector>

#include "core/analysis/benchmark.h"
#include "core/dispatch/options.h"

namespace quantlens {

struct Contender {
    BlockOrder order;
    MatmulOptions options;
};

/// Times contenders on one canonical weight, in turns with the loops that measure the machine's limits.
std::vector<BenchmarkResult> timeContenders(const TensorView& weight, std::int64_t rows,
                                            std::span<const Contender> contenders, const BenchmarkPlan& plan,
                                            Progress& progress);

}  // namespace quantlens
