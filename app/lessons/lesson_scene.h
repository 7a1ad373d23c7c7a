#pragma once

#include "app/lessons/lesson.h"
#include "app/lessons/lesson_setup.h"
#include "app/lessons/step_costs.h"
#include "app/workspace/run_record.h"

namespace quantlens {

/// A setup and its run, while facts are being drawn from them.
struct LessonRun {
    LessonSetup setup;
    RunRecord record;
    Parallelism parallelism;
    mutable std::optional<StepCosts> measuredCosts{};

    [[nodiscard]] const Run& run() const { return record.run; }
    [[nodiscard]] const GroundTruth& truth() const { return *record.truth; }
    [[nodiscard]] BlockGrid grid() const { return truth().weight.storage().grid(); }
    /// Measured on first use, so that the text and the plots tell of one measurement.
    [[nodiscard]] const StepCosts& costs() const;
};

/// All that one step computes.
struct LessonScene {
    LessonSetup setup;
    RunRecord record;
    std::optional<RunRecord> beside;
    Facts facts;
    std::optional<StepCosts> costs;
};

/// Generates the operands, runs the real kernels on them, and works out the step's facts. `weight` is used if it is
/// not null, and must then be the setup's. Throws an Error if a fault does not apply to the format.
LessonScene stageStep(const LessonStep& step, const LessonSetup& setup, const WeightPtr& weight, Progress& progress);

}  // namespace quantlens
