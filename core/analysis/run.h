#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/run_settings.h"
#include "core/analysis/verdict.h"

/// One judged matmul, as the window, the commands, the audit and the lessons all run it:
///
///     const GroundTruth truth = computeGroundTruth(makeActivation(spec, weight.shape()), weight);
///     const Run run = runMatmul(truth, settings);
namespace quantlens {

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
