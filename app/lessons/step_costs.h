#pragma once

#include <span>
#include <vector>

#include "core/dispatch/trace.h"
#include "core/tensor/tensor_view.h"

class QWidget;

namespace quantlens {

struct StepCost {
    /// What was copied.
    std::int64_t bytes = 0;
    double seconds = 0;
};

/// Two ways to feed a canonical weight to an input-block-major kernel. The first entry of each is the load, and the
/// others are decode steps.
struct StepCosts {
    std::vector<StepCost> everyStep;
    std::vector<StepCost> once;
};

StepCosts measureStepCosts(const TensorView& x, const TensorView& weight, Progress* progress);
std::int64_t adapterBytesIn(const Trace& trace);
StepCost totalCost(std::span<const StepCost> costs);

/// The copied bytes and the time of each step, side by side.
QWidget* makeStepCostPlots(const StepCosts& costs);

}  // namespace quantlens
