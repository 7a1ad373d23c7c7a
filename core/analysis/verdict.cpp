#include "core/analysis/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/text.h"

namespace quantlens {
namespace {

void checkCellCount(const Product& expected, std::span<const float> output) {
    if (std::ssize(output) != expected.cellCount()) {
        throw Error(fmt::format("an output of {} does not fit a product of [{}, {}]", counted(output.size(), "value"),
                                expected.rows, expected.columns));
    }
}

/// Whether each row has most of its cells far closer than any rounding of its activation would leave them. Then the
/// kernel did not round, and rounding is no excuse for the other cells.
bool isTooExactForRounding(const GroundTruth& truth, std::span<const float> output) {
    constexpr std::int64_t kFewestCells = 8;
    // With fewer inputs than this, a cell is exact whenever a weight or two happen to be zero.
    constexpr std::int64_t kFewestInputs = 16;
    // Rounding to f16, the finest that is tolerated, leaves about one cell in twenty this close.
    constexpr float kExactRatio = 2e-4F;
    std::vector<float> x(truth.x.columns());
    for (std::int64_t row = 0; row < truth.rows; ++row) {
        std::int64_t cells = 0;
        std::int64_t exact = 0;
        for (std::int64_t i = row * truth.columns; i < (row + 1) * truth.columns; ++i) {
            if (truth.values[i] != 0) {
                ++cells;
                exact += errorRatio(truth.values[i], truth.tolerances(Arithmetic::Int8)[i], output[i]) < kExactRatio;
            }
        }
        truth.x.decodeRow(row, x);
        if (cells < kFewestCells || 4 * exact < 3 * cells ||
            std::ssize(x) - std::ranges::count(x, 0.0F) < kFewestInputs) {
            return false;
        }
    }
    return true;
}

}  // namespace

float errorRatio(double expected, float tolerance, float observed) {
    const bool finite = isFiniteAsFloat(expected);
    if (finite != std::isfinite(observed)) {
        return std::numeric_limits<float>::infinity();
    }
    if (!finite) {
        return std::numeric_limits<float>::quiet_NaN();
    }
    const double error = std::abs(observed - expected);
    return error == 0 ? 0 : static_cast<float>(std::min<double>(error / tolerance, std::numeric_limits<float>::max()));
}

std::vector<float> errorRatios(const Product& expected, std::span<const float> output, Arithmetic arithmetic) {
    checkCellCount(expected, output);
    const std::span<const float> tolerances = expected.tolerances(arithmetic);
    std::vector<float> ratios(output.size());
    for (std::size_t i = 0; i < output.size(); ++i) {
        ratios[i] = errorRatio(expected.values[i], tolerances[i], output[i]);
    }
    return ratios;
}

double relativeRmsError(std::span<const double> expected, std::span<const float> output) {
    double errorSquares = 0;
    double squares = 0;
    bool anyFinite = expected.empty();
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (isFiniteAsFloat(expected[i]) && std::isfinite(output[i])) {
            errorSquares += (output[i] - expected[i]) * (output[i] - expected[i]);
            squares += expected[i] * expected[i];
            anyFinite = true;
        }
    }
    if (!anyFinite) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    return errorSquares == 0 ? 0 : std::sqrt(errorSquares / squares);
}

Verdict judge(const GroundTruth& truth, std::span<const float> output, Arithmetic arithmetic) {
    checkCellCount(truth, output);
    Verdict verdict{.arithmetic = arithmetic,
                    .cells = truth.cellCount(),
                    .relativeRmsError = relativeRmsError(truth.values, output),
                    .nonFiniteTruth = truth.nonFinite};
    const std::span<const float> tolerances = truth.tolerances(arithmetic);
    for (std::int64_t i = 0; i < verdict.cells; ++i) {
        const float ratio = errorRatio(truth.values[i], tolerances[i], output[i]);
        verdict.diverged += ratio > 1;
        verdict.nonFiniteOutputs += !std::isfinite(output[i]);
        if (ratio > verdict.worstRatio) {
            verdict.worstRatio = ratio;
            verdict.worst = truth.cellAt(i);
        }
    }
    return verdict;
}

Arithmetic nearestArithmetic(const Product& expected, std::span<const float> output) {
    checkCellCount(expected, output);
    struct Fit {
        std::int64_t diverged = 0;
        double ratioSquares = 0;
    };
    const auto fitOf = [&](Arithmetic arithmetic) {
        Fit fit;
        for (std::size_t i = 0; i < output.size(); ++i) {
            const float ratio = errorRatio(expected.values[i], expected.tolerances(arithmetic)[i], output[i]);
            fit.diverged += ratio > 1;
            fit.ratioSquares += ratio <= 1 ? ratio * ratio : 0;
        }
        return fit;
    };
    const Fit float32 = fitOf(Arithmetic::Float32);
    if (float32.diverged == 0) {
        return Arithmetic::Float32;
    }
    const Fit bf16 = fitOf(Arithmetic::Bf16);
    const Fit int8 = fitOf(Arithmetic::Int8);
    if (float32.diverged <= std::min(bf16.diverged, int8.diverged)) {
        return Arithmetic::Float32;
    }
    if (bf16.diverged != int8.diverged) {
        return bf16.diverged < int8.diverged ? Arithmetic::Bf16 : Arithmetic::Int8;
    }
    // The two tolerances are about as wide, but bf16's has more slack, so its true errors use less of it.
    constexpr double kLargestBf16RmsRatio = 0.085;
    const double rmsRatio = std::sqrt(bf16.ratioSquares / static_cast<double>(output.size()));
    return rmsRatio <= kLargestBf16RmsRatio ? Arithmetic::Bf16 : Arithmetic::Int8;
}

Verdict judgeForeign(const GroundTruth& truth, std::span<const float> output) {
    const Arithmetic nearest = nearestArithmetic(truth, output);
    const bool exact = nearest == Arithmetic::Float32 || isTooExactForRounding(truth, output);
    return judge(truth, output, exact ? Arithmetic::Float32 : nearest);
}

std::optional<Cell> nextDivergence(const Product& expected, std::span<const float> output, Arithmetic arithmetic,
                                   std::optional<Cell> from, bool backward) {
    checkCellCount(expected, output);
    const std::int64_t count = expected.cellCount();
    const std::int64_t beforeAll = backward ? 0 : count - 1;
    std::int64_t index = from ? expected.indexOf(*from) : beforeAll;
    for (std::int64_t tried = 0; tried < count; ++tried) {
        index = (index + (backward ? count - 1 : 1)) % count;
        if (errorRatio(expected.values[index], expected.tolerances(arithmetic)[index], output[index]) > 1) {
            return expected.cellAt(index);
        }
    }
    return std::nullopt;
}

std::string Verdict::summary() const {
    if (cells == 0) {
        return "there are no outputs to judge";
    }
    if (agrees()) {
        return fmt::format("agrees within {} rounding", nameOf(arithmetic));
    }
    const std::string count = cells == 1 ? "the one cell diverges"
                                         : fmt::format("{} of {} cells diverge{}", grouped(diverged), grouped(cells),
                                                       diverged == 1 ? "s" : "");
    if (nonFiniteTruth) {
        return fmt::format("the ground truth is not finite: {}{}", nonFiniteTruth->description,
                           diverged > 0 ? "; " + count : "");
    }
    if (nonFiniteOutputs == cells) {
        return fmt::format("{}: every output is NaN or infinite", count);
    }
    return nonFiniteOutputs > 0 ? fmt::format("{}, {} of them NaN or infinite", count, grouped(nonFiniteOutputs))
                                : count;
}

}  // namespace quantlens
