#include "core/analysis/benchmark.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/benchmark_case.h"
#include "core/analysis/synthetic_weight.h"
#include "core/dispatch/matmul.h"
#include "core/dispatch/selection.h"
#include "core/format/table.h"

namespace quantlens {
namespace {

/// What one provider enters under one precision: the dispatcher's pick in each order, or all of another library's
/// paths.
void addContenders(std::vector<Contender>& contenders, const BenchmarkPlan& plan, const Format& format,
                   std::int64_t rows, MatmulOptions options) {
    const bool isNamed = !options.provider.empty() && options.provider != "reference";
    if (isNamed && providerNamed(options.provider).priority < 0) {
        for (const Kernel& kernel : providerNamed(options.provider).kernels) {
            if (&kernel.format() == &format && kernel.precision() <= options.precision) {
                contenders.push_back(
                    {kernel.order(), {.precision = kernel.precision(), .kernel = &kernel, .threads = options.threads}});
            }
        }
        return;
    }
    const bool hasChoice = format.isPacked() && !plan.orders.empty();
    for (const BlockOrder order :
         hasChoice ? plan.orders : std::vector{fastestOrder(format, rows, options).value_or(BlockOrder::Canonical)}) {
        if (!isNamed || selectKernel(format, order, rows, options) != nullptr) {
            contenders.push_back({order, options});
        }
    }
}

std::vector<Contender> contendersFor(const BenchmarkPlan& plan, const Format& format, WeightShape shape,
                                     std::int64_t rows) {
    std::vector<Contender> all;
    for (const int threads : plan.threads) {
        for (const std::string& provider : plan.providers) {
            for (const Precision precision : plan.precisions) {
                addContenders(all, plan, format, rows,
                              {.precision = precision, .provider = provider, .threads = threadCount(threads)});
            }
        }
        for (const Kernel* kernel : plan.kernels) {
            if (&kernel->format() == &format) {
                all.push_back({kernel->order(),
                               {.precision = kernel->precision(), .kernel = kernel, .threads = threadCount(threads)}});
            }
        }
    }
    std::erase_if(all, [&](const Contender& contender) {
        return contender.options.kernel != nullptr && !contender.options.kernel->takes(shape.out, shape.in);
    });
    return all;
}

void checkPlan(const BenchmarkPlan& plan) {
    for (const std::string& provider : plan.providers) {
        if (!provider.empty() && provider != "reference" && !providerNamed(provider).available) {
            throw Error(fmt::format("this CPU cannot run the provider {}", provider));
        }
    }
    for (const Format* format : plan.formats) {
        for (const WeightShape shape : plan.shapes) {
            if (shape.out < 1 || shape.in < 1 || shape.in % format->blockSize != 0) {
                throw Error(fmt::format("a {} weight cannot be {}x{}: its rows are whole blocks of {}", format->name,
                                        shape.out, shape.in, format->blockSize));
            }
            for (const std::int64_t rows : plan.rows) {
                if (contendersFor(plan, *format, shape, rows).empty()) {
                    throw Error(fmt::format(
                        "no provider that was asked for has a {} kernel in that precision and order", format->name));
                }
            }
        }
    }
}

}  // namespace

std::vector<const Format*> coreFormats() {
    std::vector<const Format*> formats;
    for (const char* name : {"Q4_0", "Q5_0", "Q5_1", "Q8_0", "Q4_K", "Q5_K", "Q6_K"}) {
        formats.push_back(&formatNamed(name));
    }
    return formats;
}

std::vector<BenchmarkResult> runBenchmark(const BenchmarkPlan& plan, Progress* progress) {
    checkPlan(plan);
    Progress unwatched;
    Progress& cases = progress != nullptr ? *progress : unwatched;
    cases.begin(std::ssize(plan.formats) * std::ssize(plan.shapes) * std::ssize(plan.rows));
    std::vector<BenchmarkResult> results;
    for (const Format* format : plan.formats) {
        for (const WeightShape shape : plan.shapes) {
            const TensorView weight = syntheticWeight(*format, {shape.out, shape.in});
            for (const std::int64_t rows : plan.rows) {
                Progress oneCase(&cases);
                const std::vector<BenchmarkResult> timed =
                    timeContenders(weight, rows, contendersFor(plan, *format, shape, rows), plan, oneCase);
                if (plan.onCase) {
                    plan.onCase(timed);
                }
                results.insert(results.end(), timed.begin(), timed.end());
                cases.advance();
            }
        }
    }
    return results;
}

}  // namespace quantlens
