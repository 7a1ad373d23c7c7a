#include "app/commands/product_options.h"

#include <charconv>
#include <limits>

#include "core/io/arrays.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// More than one, so that faults in the loop over rows show.
constexpr std::int64_t kDefaultActivationRows = 4;
constexpr std::int64_t kMostActivationRows = std::int64_t{1} << 20;

std::chrono::milliseconds parseTimeLimit(const std::string& text) {
    double seconds = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), seconds);
    const bool isInRange = seconds >= 0.01 && seconds <= 86400;
    if (failure != std::errc() || end != text.data() + text.size() || !isInRange) {
        throw Error(fmt::format("--time-limit is a number of seconds from 0.01 to 86400, not {}", quotedName(text)));
    }
    return std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

std::vector<Pack> chosenPacks(const Invocation& call) {
    if (!call.has("packs")) {
        return allPacks();
    }
    std::vector<Pack> packs;
    const std::vector<std::string> names = call.list("packs");
    if (names.size() != 1 || lowercase(names[0]) != "none") {
        for (const std::string& name : names) {
            packs.push_back(parseName(kPacks, name, "pack"));
        }
    }
    return packs;
}

}  // namespace

void refuseOptions(const Invocation& call, std::initializer_list<std::string_view> others, std::string_view reason) {
    for (const std::string_view other : others) {
        if (call.has(other)) {
            throw Error(fmt::format("--{} cannot be used {}", other, reason));
        }
    }
}

std::optional<Shape> chosenShape(const Invocation& call, std::string_view option) {
    const std::optional<std::string> text = call.text(option);
    return text ? std::optional(parseShape(*text)) : std::nullopt;
}

void checkChosenShape(const Invocation& call, std::string_view option, const TensorView& array) {
    if (const std::optional<Shape> shape = chosenShape(call, option); shape && *shape != array.shape()) {
        throw Error(fmt::format("--{} says {}, and the npy file says {}; the option is for raw float32", option,
                                shape->toString(), array.shape().toString()));
    }
}

void addActivationOptions(Invocation& call) {
    call.addOption("input", "X.npy", "The activation: npy, or raw float32 with --input-shape.");
    call.addOption("input-shape", "MxK", "The shape of a raw activation.");
    call.addOption("rows", "M", fmt::format("Generate an activation of M rows (default: {}).", kDefaultActivationRows));
    call.addOption("batch", "B", "Generate it as [B, M, in].");
    call.addFlag("vector", "Generate it as [in].");
    call.addOption("activation", "KIND", "gaussian (default), ones or one-hot.");
    call.addOption("seed", "S", "The seed of a Gaussian activation (default: 1).");
    call.addOption("hot-index", "I", "One-hot row m has its 1 at input I + m (default: 0).");
    call.addFlag("strided", "Pass the activation as every second element of a wider array.");
}

ActivationSpec chosenActivation(const Invocation& call) {
    if (const std::optional<std::string> path = call.text("input")) {
        refuseOptions(call, {"rows", "batch", "vector", "activation", "hot-index"},
                      "with --input, which gives the activation");
        ActivationSpec given = readActivation(*path, chosenShape(call, "input-shape"));
        checkChosenShape(call, "input-shape", given.given);
        given.strided = call.has("strided");
        return given;
    }
    ActivationSpec spec{.strided = call.has("strided")};
    refuseOptions(call, {"input-shape"}, "without --input");
    if (call.has("vector")) {
        refuseOptions(call, {"rows", "batch"}, "with --vector, which is one row");
        spec.rank = 1;
    } else if (call.has("batch")) {
        spec.rank = 3;
    }
    constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
    spec.kind = call.choice("activation", kActivationKinds).value_or(spec.kind);
    if (spec.kind != ActivationKind::OneHot) {
        refuseOptions(call, {"hot-index"}, "without --activation one-hot");
    }
    spec.rows = call.integer("rows", 1, kMostActivationRows).value_or(kDefaultActivationRows);
    spec.batch = call.integer("batch", 1, kMostActivationRows).value_or(spec.batch);
    spec.seed = call.integer("seed", 0, kLargest).value_or(spec.seed);
    spec.hotIndex = call.integer("hot-index", 0, kLargest).value_or(spec.hotIndex);
    return spec;
}

void addDispatchOptions(Invocation& call) {
    call.addOption("order", "ORDER",
                   "Prepack at load: canonical, input-block-major or row-interleaved (default: as in the file).");
    call.addOption("storage", "KIND", "Where the weight's bytes are: mapped, heap, file or borrowed.");
    call.addOption("precision", "PRECISION", "exact (default), or fast, which may round to int8 or bf16.");
    call.addOption("provider", "NAME", "Use only this provider's kernels, or the reference kernel.");
    call.addOption("threads", "T", "The number of threads (default: one for each CPU).");
    call.addOption("packs", "LIST",
                   "Register only these of dense, input-block-major, canonical and row-interleaved, or none.");
    call.addFlag("prepack-weights", "Relayout the weight to input-block-major order in every call.");
    call.addFlag("strict", "Fail instead of falling back to the reference kernel.");
    call.addOption("mode", "MODE", "registry (default), or per-element, which switches it off.");
}

RunSettings chosenDispatchSettings(const Invocation& call) {
    return {.order = call.choice("order", kBlockOrders),
            .storage = call.choice("storage", kStorageKinds),
            .precision = call.choice("precision", kPrecisions).value_or(Precision::Exact),
            .provider = parseProvider(call.text("provider").value_or("best")),
            .packs = chosenPacks(call),
            .prepackWeights = call.has("prepack-weights"),
            .strict = call.has("strict"),
            .mode = call.choice("mode", kDispatchModes),
            .threads = static_cast<int>(call.integer("threads", 1, kMaxThreads).value_or(0))};
}

std::string parseProvider(std::string_view text) {
    return std::string(lowercase(text) == "best" ? "" : checkedProviderName(text));
}

void addUserKernelOptions(Invocation& call) {
    call.addOption("library", "LIB.so", "A shared library with a kernel of your own. It runs in a child process.");
    call.addOption("symbol", "NAME",
                   "The function: void NAME(const void* weight, const float* x, float* y, int64_t rows, int64_t out, "
                   "int64_t in).");
    call.addOption("time-limit", "SECONDS", "For one call of that function (default: 5).");
}

UserKernel chosenUserKernel(const Invocation& call, const Format& format) {
    UserKernel kernel{call.required("library"), call.required("symbol"), &format,
                      call.choice("order", kBlockOrders).value_or(BlockOrder::Canonical)};
    if (const std::optional<std::string> limit = call.text("time-limit")) {
        kernel.timeLimit = parseTimeLimit(*limit);
    }
    return kernel;
}

}  // namespace quantlens
