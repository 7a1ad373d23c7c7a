#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/invocation.h"
#include "core/analysis/benchmark.h"
#include "core/dispatch/registry.h"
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
        if (items.empty()) {
            throw Error(fmt::format("--{} needs at least one value", option));
        }
    }
}

WeightShape parseWeightShape(const std::string& text) {
    const Shape shape = parseShape(text);
    if (shape.rank() != 2) {
        throw Error(fmt::format("a shape is OUTxIN, such as 4096x4096, and not \"{}\"", text));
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
    readBenchList(call, "provider", plan.providers, [](const std::string& text) {
        if (text == "best") {
            return std::string();
        }
        return text == "reference" ? text : providerNamed(text).name;
    });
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

std::vector<std::string> benchResultRow(const BenchmarkResult& result) {
    return {
        result.kernel,
        fmt::format("{}x{}", result.shape.out, result.shape.in),
        fmt::to_string(result.rows),
        fmt::to_string(result.threads),
        fmt::format("{:.4g}", result.medianMs),
        fmt::format("{:.0f}%", 100 * result.spread),
        fmt::format("{:.1f}", result.gigabytesPerSecond),
        fmt::format("{:.1f}", result.gigaflops),
        fmt::format("{:.1e}", result.relativeRmsError),
        result.shareOfLimit() > 0 ? fmt::format("{:.0f}% of {}", 100 * result.shareOfLimit(), nearerLimit(result)) : "",
        result.diverged == 0 ? "agrees" : fmt::format("{} cells diverge", result.diverged)};
}

}  // namespace

int benchCommand(Invocation& call) {
    call.addOption("formats", "Q4_K,…", "Default: the seven core formats.");
    call.addOption("shapes", "OUTxIN,…", "Default: 4096x4096.");
    call.addOption("rows", "M,…", "Activation rows. Default: 1,32,512.");
    call.addOption("order", "ORDER,…", "Block orders to prepack to. Default: the fastest.");
    call.addOption("precision", "exact,fast", "Default: exact.");
    call.addOption("provider", "NAME,…", "Default: best, the dispatcher's choice.");
    call.addOption("threads", "T,…", "Default: one for each core.");
    call.addOption("time", "MS", "How long to time each contender in each case. Default: 200.");
    call.addFlag("cold", "Rotate through 600 MB of weights, so that none is in cache.");
    call.parse();

    const BenchmarkPlan plan = readBenchPlan(call);
    Json results = Json::array();
    std::vector<std::vector<std::string>> table{
        {"kernel", "shape", "rows", "threads", "median ms", "spread", "GB/s", "GFLOP/s", "error", "limit", "verdict"}};
    bool agrees = true;
    for (const BenchmarkResult& result : runBenchmark(plan)) {
        results.push_back(benchResultJson(result));
        table.push_back(benchResultRow(result));
        agrees = agrees && result.diverged == 0;
    }
    if (call.wantsJson()) {
        call.printJson({{"cpu", cpuName()}, {"cold", plan.cold}, {"results", results}});
    } else {
        call.printLine("{}, {} weights", cpuName(), plan.cold ? "cold" : "warm");
        call.printTable(table, "lrrrrrrrrll");
    }
    return agrees ? kExitAgrees : kExitFinding;
}

}  // namespace quantlens
