#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/support/progress.h"

namespace quantlens {

struct TimedTask {
    std::function<void()> run;
    /// Called after each sample, and not timed. May be empty.
    std::function<void()> afterSample;
};

struct Timing {
    double medianSeconds = 0;
    /// The interquartile range, as a share of the median.
    double spread = 0;
};

/// Times the tasks in turns, so that a machine whose speed drifts treats them alike, for about `seconds` each.
std::vector<Timing> timeInTurns(std::span<const TimedTask> tasks, double seconds, const Progress* progress = nullptr);

}  // namespace quantlens
