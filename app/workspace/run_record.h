#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/workspace/weight.h"
#include "core/analysis/diagnosis.h"
#include "core/analysis/run.h"
#include "core/analysis/weight_recovery.h"

namespace quantlens {

bool sameActivation(const ActivationSpec& first, const ActivationSpec& second);
ActivationSpec activationFromFile(const std::filesystem::path& path, const std::optional<Shape>& rawShape);

/// What was multiplied. Runs of the same operands share their ground truth.
struct Operands {
    WeightPtr weight;
    ActivationSpec activation;
    /// Null until a run has needed it.
    std::shared_ptr<const GroundTruth> truth{};

    /// Computes the ground truth if it is missing.
    void complete(Progress& progress);
};

/// A finished run, with all that is needed to show, explain and repeat it.
struct RunRecord : Operands {
    Run run;
    /// Counts from 1, and is never reused.
    int number = 0;
    /// The file of another engine's output. Empty for one that is in no file.
    std::string outputPath{};
    /// Set for what the dispatcher did not compute, because the verdict then depends on it.
    std::optional<Diagnosis> diagnosis{};
    /// What a user's kernel took for the weight.
    std::shared_ptr<const RecoveredWeight> recovered{};

    /// `recovered`, if its blocks are those of the weight's grid. Otherwise null.
    [[nodiscard]] const RecoveredWeight* blocksRead() const {
        return recovered && recovered->grid == weight->grid() ? recovered.get() : nullptr;
    }
    /// The verdict in one line, or how a user's kernel failed to return.
    [[nodiscard]] std::string outcome() const;
    /// Such as "gaussian [32, 768], seed 1".
    [[nodiscard]] std::string activationText() const;
};

using RunPtr = std::shared_ptr<const RunRecord>;

// These are the work of the run lane. They throw FileChanged rather than return a stale verdict.

RunRecord recordRun(const Operands& operands, const RunSettings& settings, Progress& progress);
RunRecord recordOutput(const Operands& operands, const TensorView& output, const std::filesystem::path& path,
                       Progress& progress);

}  // namespace quantlens
