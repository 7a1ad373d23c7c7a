#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "core/support/progress.h"

namespace quantlens {

struct ChildResult {
    bool timedOut = false;
    /// The signal that ended it, or zero if it exited.
    int signal = 0;
    int exitStatus = 0;
    /// The start of its standard output and standard error.
    std::string printed;
};

/// Runs `body` in a forked copy of this process, which has none of its open files and writes no core dump. The child,
/// and whatever it started, is gone when this returns or throws Cancelled.
ChildResult runInChildProcess(const std::function<void()>& body, std::chrono::milliseconds timeLimit,
                              const Progress* progress);

}  // namespace quantlens
