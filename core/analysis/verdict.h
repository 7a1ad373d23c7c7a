#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/ground_truth.h"

namespace quantlens {

struct Verdict {
    /// The arithmetic whose tolerances were applied.
    Arithmetic arithmetic = Arithmetic::Float32;
    std::int64_t cells = 0;
    std::int64_t diverged = 0;
    /// Output cells that are NaN or infinite.
    std::int64_t nonFiniteOutputs = 0;
    /// Over the cells that are finite on both sides. NaN if there are none.
    double relativeRmsError = 0;
    /// The cell with the largest `errorRatio`, whether or not it diverges.
    Cell worst;
    float worstRatio = 0;
    std::optional<NonFiniteSource> nonFiniteTruth;

    [[nodiscard]] bool agrees() const { return diverged == 0 && !nonFiniteTruth; }
    /// One line, such as "agrees within float32 rounding" or "12 of 192 cells diverge".
    [[nodiscard]] std::string summary() const;
};

/// |error| / tolerance, so that a cell diverges when this is above 1. It is infinite if only one side is not finite,
/// and NaN if neither is finite.
float errorRatio(double expected, float tolerance, float observed);

/// `errorRatio` of every cell: the divergence map.
std::vector<float> errorRatios(const Product& expected, std::span<const float> output, Arithmetic arithmetic);

/// RMS of the error over RMS of `expected`, where both sides are finite. NaN if they nowhere are.
double relativeRmsError(std::span<const double> expected, std::span<const float> output);

/// For a kernel whose arithmetic is known.
Verdict judge(const GroundTruth& truth, std::span<const float> output, Arithmetic arithmetic);

/// The tightest arithmetic that explains the output, or else the one that leaves the fewest cells diverged.
Arithmetic nearestArithmetic(const Product& expected, std::span<const float> output);

/// For an output from elsewhere: by `nearestArithmetic`, unless most cells are too exact for it to have rounded.
Verdict judgeForeign(const GroundTruth& truth, std::span<const float> output);

/// The first diverged cell after `from` in row-major order (before it, if `backward`), wrapping around. With no
/// `from`, the first of all.
std::optional<Cell> nextDivergence(const Product& expected, std::span<const float> output, Arithmetic arithmetic,
                                   std::optional<Cell> from = {}, bool backward = false);

}  // namespace quantlens
