#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/commands/commands.h"
#include "app/commands/product_options.h"
#include "core/analysis/benchmark.h"
#include "core/format/table.h"
#include "core/io/arrays.h"
#include "core/kernels/cpu_features.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// Replaces the plan's default if the option was given.
template <class Item, class Parse>
void readBenchList(const Invocation& call, std::string_view option, std::vector<Item>& items, const Parse& parse) {
    if (call.has(option)) {
        items.clear();
        for (const std::string& text : call.list(option)) {
            items.push_back(parse(text));
        }
    }
}

WeightShape parseWeightShape(const std::string& text) {
    const Shape shape = parseShape(text);
    if (shape.rank() != 2) {
        throw Error(fmt::format("a shape is OUTxIN, such as 4096x4096, and not {}", quotedName(text)));
    }
    return {shape[0], shape[1]};
}

BenchmarkPlan readBenchPlan(const Invocation& call) {
    BenchmarkPlan plan{.formats = coreFormats(), .cold = call.has("cold")};
    readBenchList(call, "formats", plan.formats, [](const std::string& text) { return &formatNamed(text); });
    readBenchList(call, "shapes", plan.shapes, parseWeightShape);
    readBenchList(call, "rows", plan.rows,
                  [](const std::string& text) { return parseInteger(text, 1, 1 << 16, "--rows"); });
    readBenchList(call, "order", plan.orders,
                  [](const std::string& text) { return parseName(kBlockOrders, text, "order"); });
    readBenchList(call, "precision", plan.precisions,
                  [](const std::string& text) { return parseName(kPrecisions, text, "precision"); });
    readBenchList(call, "provider", plan.providers, parseProvider);
    readBenchList(call, "threads", plan.threads, [](const std::string& text) {
        return static_cast<int>(parseInteger(text, 1, kMaxThreads, "--threads"));
    });
    if (const auto milliseconds = call.integer("time", 1, 600'000)) {
        plan.seconds = static_cast<double>(*milliseconds) / 1e3;
    }
    return plan;
}

std::string_view nearerLimit(const BenchmarkResult& result) {
    return result.isBandwidthBound() ? "bandwidth" : "arithmetic";
}

Json benchResultJson(const BenchmarkResult& result) {
    return {{"format", result.format->name},
            {"out", result.shape.out},
            {"in", result.shape.in},
            {"rows", result.rows},
            {"order", nameOf(result.order)},
            {"precision", nameOf(result.precision)},
            {"threads", result.threads},
            {"kernel", result.kernel},
            {"provider", result.provider},
            {"median_ms", result.medianMs},
            {"spread", result.spread},
            {"gb_per_s", result.gigabytesPerSecond},
            {"gflop_per_s", result.gigaflops},
            {"relative_rms_error", result.relativeRmsError},
            {"diverged", result.diverged},
            {"bandwidth_limit_gb_per_s", result.bandwidthLimit},
            {"arithmetic_limit_gflop_per_s", result.gigaflopsLimit},
            {"limit", nearerLimit(result)},
            {"share_of_limit", result.shareOfLimit()}};
}

/// Rows are printed as they are finished, so the columns are fixed before the first.
constexpr std::string_view kBenchColumns = "{:<36} {:>11} {:>5} {:>7} {:>9} {:>6} {:>7} {:>8}  {:<7}  {:<18} {}";

void printBenchResult(Invocation& call, const BenchmarkResult& result) {
    call.printLine(
        kBenchColumns, result.kernel, fmt::format("{}x{}", result.shape.out, result.shape.in), result.rows,
        result.threads, fmt::format("{:.4g}", result.medianMs), fmt::format("{:.0f}%", 100 * result.spread),
        fmt::format("{:.1f}", result.gigabytesPerSecond), fmt::format("{:.1f}", result.gigaflops),
        fmt::format("{:.1e}", result.relativeRmsError),
        result.shareOfLimit() > 0 ? fmt::format("{:.0f}% of {}", 100 * result.shareOfLimit(), nearerLimit(result)) : "",
        result.diverged == 0 ? "agrees" : "diverges in " + counted(result.diverged, "cell"));
}

}  // namespace

int benchCommand(Invocation& call) {
    call.addOption("formats", "Q4_K,…", "Default: the seven core formats.");
    call.addOption("shapes", "OUTxIN,…", "Default: 4096x4096.");
    call.addOption("rows", "M,…", "Activation rows. Default: 1,32,512.");
    call.addOption("order", "ORDER,…", "Block orders to prepack to. Default: the fastest.");
    call.addOption("precision", "exact,fast", "Default: exact.");
    call.addOption("provider", "NAME,…", "Default: best, the dispatcher's choice.");
    call.addOption("threads", "T,…", "Default: one for each CPU.");
    call.addOption("time", "MS", "How long to time each contender in each case. Default: 200.");
    call.addFlag("cold", "Rotate through 600 MB of weights, so that none is in cache.");
    call.parse();

    BenchmarkPlan plan = readBenchPlan(call);
    Json results = Json::array();
    const auto report = [&](const BenchmarkResult& result) {
        if (!call.wantsJson()) {
            // Not before the first result, so that a plan which is refused prints nothing.
            if (results.empty()) {
                call.printLine("{}, {} weights", cpuName(), plan.cold ? "cold" : "warm");
                call.printLine(kBenchColumns, "KERNEL", "SHAPE", "ROWS", "THREADS", "MEDIAN MS", "SPREAD", "GB/S",
                               "GFLOP/S", "ERROR", "LIMIT", "VERDICT");
            }
            printBenchResult(call, result);
        }
        results.push_back(benchResultJson(result));
    };
    plan.onCase = [&](const std::vector<BenchmarkResult>& timed) { std::ranges::for_each(timed, report); };
    const bool diverges =
        std::ranges::any_of(runBenchmark(plan), [](const BenchmarkResult& result) { return result.diverged > 0; });
    if (call.wantsJson()) {
        call.printJson({{"cpu", cpuName()}, {"cold", plan.cold}, {"results", results}});
    }
    return diverges ? kExitFinding : kExitAgrees;
}

}  // namespace quantlens
