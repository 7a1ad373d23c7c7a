#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/fault.h"
#include "core/analysis/user_kernel.h"
#include "core/analysis/verdict.h"
#include "core/dispatch/options.h"

/// One judged matmul, as the window, the commands, the audit and the lessons all run it:
///
///     const GroundTruth truth = computeGroundTruth(makeActivation(spec, weight.shape()), weight);
///     const Run run = runMatmul(truth, settings);
namespace quantlens {

std::vector<Pack> allPacks();

struct RunSettings {
    /// Prepack to this order at load, which is not timed. Unset keeps the weight's own.
    std::optional<BlockOrder> order{};
    /// Unset leaves the bytes where they are. Bytes that are in no file get a temporary one for Mapped and File.
    std::optional<StorageKind> storage{};
    Precision precision = Precision::Exact;
    /// Empty lets the dispatcher choose. "reference" asks for the reference kernel.
    std::string provider{};
    /// One exact kernel, whatever the precision and the provider say. If `order` is unset, it is the kernel's.
    const Kernel* kernel = nullptr;
    std::vector<Pack> packs = allPacks();
    bool prepackWeights = false;
    bool strict = false;
    std::optional<DispatchMode> mode{};
    int threads = 0;
    /// Replayed in place of the kernel's output, on the activation as that kernel rounds it.
    FaultSet faults{};
    /// Runs in place of the dispatcher, so that no other setting counts.
    std::optional<UserKernel> userKernel{};
};

enum class RunSource : std::uint8_t { Dispatcher, UserKernel, Foreign };

struct Run {
    RunSource source = RunSource::Dispatcher;
    RunSettings settings;
    /// The kernel that ran, or the name of a user's kernel or a foreign output.
    std::string name;
    /// Only the dispatcher fills in more than the activation and the key.
    Trace trace;
    /// The order and the storage in which the call got the weight.
    BlockOrder order = BlockOrder::Canonical;
    StorageKind storage = StorageKind::Heap;
    /// Float32, shaped as the activation with `out` in place of `in`. `floats()` gives the cells.
    TensorView output;
    /// Of the call with its adapters; the best of a few, if it is short. Zero for a foreign output.
    double seconds = 0;
    double gigabytesPerSecond = 0;
    double gigaflops = 0;
    Verdict verdict;
    /// For a user's kernel.
    CallReport call;

    [[nodiscard]] bool passed() const { return verdict.agrees() && call.outcome == CallOutcome::Returned; }
};

/// Multiplies the truth's operands and judges the result. Throws an Error where strict mode forbids a fallback, a
/// name is unknown or a fault does not apply. What a user's kernel does wrong is in `Run::call`.
Run runMatmul(const GroundTruth& truth, const RunSettings& settings = {}, Progress* progress = nullptr);

/// Another engine's output as a run. Throws an Error that gives both shapes if it does not fit.
Run runOfOutput(const GroundTruth& truth, const TensorView& output, std::string name);

/// `base` once for each kernel that this CPU can run on the weight, in any order and precision, and then for the
/// reference kernel.
std::vector<RunSettings> settingsForAllKernels(const TensorView& weight, const RunSettings& base = {});

/// The settings with a fallback's remedy applied.
RunSettings withRemedy(RunSettings settings, const Remedy& remedy);

/// A provider's name or "reference", as the dispatcher spells it. Empty stays empty. Throws an Error that lists them.
std::string_view checkedProviderName(std::string_view name);

/// The built-in kernel of that name. Throws an Error if there is none.
const Kernel& kernelNamed(std::string_view name);

/// What rounding costs, as relative RMS errors.
struct ErrorSplit {
    /// The exact product of the rounded activation, against ground truth.
    double adapter = 0;
    /// The output, against the exact product of the rounded activation.
    double kernel = 0;
    /// That product, for the same split of one cell.
    std::vector<double> afterAdapter;
};

/// Unset unless the run's kernel has a rounding adapter. It costs as much as the ground truth did.
std::optional<ErrorSplit> splitError(const GroundTruth& truth, const Run& run, Parallelism parallelism = {});

}  // namespace quantlens
