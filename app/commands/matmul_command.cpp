#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/findings.h"
#include "app/commands/model_options.h"
#include "app/commands/product_options.h"
#include "core/io/arrays.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

RunSettings chosenRunSettings(const Invocation& call, const Format& format) {
    RunSettings settings = chosenDispatchSettings(call);
    if (const std::optional<std::string> name = call.text("kernel")) {
        settings.kernel = &kernelNamed(*name);
        if (&settings.kernel->format() != &format) {
            throw Error(fmt::format("{} reads {} weights, and this one is {}", settings.kernel->name,
                                    settings.kernel->format().name, format.name));
        }
    }
    for (const std::string& id : call.list("fault")) {
        settings.faults.push_back(&faultNamed(id));
    }
    checkFaults(settings.faults, format);
    if (call.has("library") || call.has("symbol") || call.has("time-limit")) {
        settings.userKernel = chosenUserKernel(call, format);
        refuseOptions(
            call, {"storage", "precision", "provider", "kernel", "packs", "prepack-weights", "strict", "mode", "fault"},
            "with --library, whose kernel runs in place of the dispatcher");
    }
    return settings;
}

Json runAsJson(const Run& run, const Diagnosis& diagnosis, const std::optional<ErrorSplit>& split) {
    const Trace& trace = run.trace;
    Json adapters = Json::array();
    for (const AdapterEvent& adapter : trace.adapters()) {
        adapters.push_back({{"kind", nameOf(adapter.kind)}, {"bytes", adapter.bytes}});
    }
    const bool isUsers = run.source == RunSource::UserKernel;
    Json object{{"kernel", run.name},
                {"provider", isUsers ? "user" : trace.providerName()},
                {"adapters", adapters},
                {"fallback", trace.fallback ? Json(trace.fallback->reason) : Json()},
                {"remedy", trace.fallback ? textOrNull(trace.fallback->remedy.advice) : Json()},
                {"order", nameOf(run.order)},
                {"storage", nameOf(run.storage)},
                {"shape", std::vector(run.output.shape().begin(), run.output.shape().end())},
                {"ms", run.seconds * 1e3},
                {"gb_per_s", run.gigabytesPerSecond},
                {"gflop_per_s", run.gigaflops},
                {"error_split", split ? Json{{"adapter", split->adapter}, {"kernel", split->kernel}} : Json()}};
    object.update(diagnosisAsJson(diagnosis));
    if (isUsers) {
        object.update(callAsJson(run.call));
    }
    return object;
}

void printDispatchPath(Invocation& call, const Run& run) {
    for (const AdapterEvent& adapter : run.trace.adapters()) {
        printFact(call, "adapter", fmt::format("{}, {} bytes", nameOf(adapter.kind), grouped(adapter.bytes)));
    }
    printFact(call, "kernel", run.name);
    if (const std::optional<Fallback>& fallback = run.trace.fallback) {
        printFact(call, "fallback", fallback->reason);
        if (!fallback->remedy.advice.empty()) {
            printFact(call, "remedy", fallback->remedy.advice);
        }
    }
    if (!run.call.finding.empty()) {
        printFact(call, "finding", "the kernel " + run.call.finding);
    }
    if (run.seconds > 0) {
        printFact(call, "time",
                  fmt::format("{:.3f} ms, {:.1f} GB/s, {:.1f} GFLOP/s", run.seconds * 1e3, run.gigabytesPerSecond,
                              run.gigaflops));
    }
}

}  // namespace

int matmulCommand(Invocation& call) {
    addTensorArguments(call);
    addActivationOptions(call);
    call.addOption("o,output", "Y.npy", "Save the output as float32.");
    addDispatchOptions(call);
    call.addOption("kernel", "NAME", "Use exactly this kernel of `quantlens kernels`, in its order and precision.");
    call.addOption("fault", "ID", "Replay this fault, or several that are separated by commas.");
    addUserKernelOptions(call);
    call.parse();
    const ChosenTensor weight = openWeight(call);
    const RunSettings settings = chosenRunSettings(call, weight.view.format());
    const ActivationSpec activation = chosenActivation(call);
    std::optional<OutputFile> output;
    if (const std::optional<std::string> path = call.text("output")) {
        std::vector<std::filesystem::path> inputs = weight.model.inputPaths();
        inputs.insert(inputs.end(), {activation.path, call.text("library").value_or("")});
        output.emplace(*path, inputs);
    }

    const Parallelism parallelism{settings.threads};
    const GroundTruth truth =
        computeGroundTruth(makeActivation(activation, weight.view.shape()), weight.view, parallelism);
    Run run = runMatmul(truth, settings);
    const bool returned = run.call.outcome == CallOutcome::Returned;
    // Our kernels declare their arithmetic. That of a user's is guessed, and a small fault may pass for rounding.
    const bool isOurs = run.source == RunSource::Dispatcher;
    Diagnosis diagnosis = (isOurs ? !run.passed() : returned) ? diagnose(truth, run.output.floats(), parallelism)
                                                              : Diagnosis{run.verdict};
    if (isOurs) {
        diagnosis.verdict = run.verdict;
    } else {
        run.verdict = diagnosis.verdict;
    }
    const std::optional<ErrorSplit> split = splitError(truth, run, parallelism);
    weight.model.throwIfChanged();
    if (output && returned) {
        writeNpy(*output, run.output);
        output->commit();
    }

    if (call.wantsJson()) {
        call.printJson(runAsJson(run, diagnosis, split));
        return run.passed() ? kExitAgrees : kExitFinding;
    }
    printFact(call, "product",
              fmt::format("{}, {}, {}", describeOperands(truth, weight.name), nameOf(run.order), nameOf(run.storage)));
    printDispatchPath(call, run);
    if (split) {
        printFact(
            call, "rounding",
            fmt::format("{:.2g} relative RMS from the adapter, {:.2g} from the kernel", split->adapter, split->kernel));
    }
    if (returned) {
        printDiagnosis(call, truth, run, diagnosis);
    }
    if (run.passed()) {
        for (const Fault* fault : settings.faults) {
            call.printLine("\n{} does not show on these operands. {}", fault->id,
                           explain(*fault, truth.weight).hiddenBy);
        }
    }
    if (!run.call.printed.empty()) {
        call.printLine("\nThe kernel printed:\n{}", run.call.printed);
    }
    return run.passed() ? kExitAgrees : kExitFinding;
}

}  // namespace quantlens
