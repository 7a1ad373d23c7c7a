#pragma once

#include <optional>
#include <string>

#include "core/analysis/diagnosis.h"
#include "core/analysis/run.h"
#include "core/analysis/weight_recovery.h"

namespace quantlens {

/// One generated product, and what a user's kernel made of it.
struct CheckCase {
    /// Such as "Q4_0 [5, 96] with subnormal scales, 2 activation rows".
    std::string description;
    /// Holds the weight, in canonical order, and the activation.
    GroundTruth truth;
    Run run;
};

struct CheckFailure {
    /// The first case of the sweep that failed.
    CheckCase found;
    /// The smallest shape that still fails in the same way.
    CheckCase smallest;
    /// Of `found`, which is large enough to tell faults apart. Empty if the kernel did not return.
    Diagnosis diagnosis;
    /// The weight of `found`, as the kernel read it.
    std::optional<RecoveredWeight> recovered;
};

struct CheckReport {
    int casesRun = 0;
    /// The loosest arithmetic that a passing case needed.
    Arithmetic arithmetic = Arithmetic::Float32;
    /// The factor from the true outputs to the kernel's, on average over one large case. Unset unless that case passed.
    /// A factor near 1 can hide within the tolerance of rounding in every single cell.
    std::optional<double> gain;
    std::optional<CheckFailure> failure;

    /// The whole report as plain text, in paragraphs.
    [[nodiscard]] std::string text() const;
};

/// Sweeps shapes and data that expose faults. Throws an Error if the library does not load or lacks the symbol.
CheckReport checkKernel(const UserKernel& kernel, Progress* progress = nullptr);

}  // namespace quantlens
