#pragma once

#include <span>
#include <string>

#include "core/analysis/ground_truth.h"

namespace quantlens::test {

/// Empty if no cell diverges. Otherwise it names the worst cell, with both values.
std::string disagreement(const GroundTruth& truth, std::span<const float> y, Arithmetic arithmetic);

/// The promised relative RMS error on Gaussian data.
constexpr double errorBound(Precision precision) {
    return precision == Precision::Exact ? 2e-6 : 8e-3;
}

}  // namespace quantlens::test
