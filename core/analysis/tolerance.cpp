#include "core/analysis/tolerance.h"

#include <limits>

#include "core/format/small_floats.h"

namespace quantlens {
namespace {

/// A sum of bounded, independent errors passes six deviations less than twice in 10⁹ tries, and the variances that
/// are used here are themselves too large.
constexpr double kDeviations = 6;

// The largest relative error of rounding to each type.
constexpr double kFloat32Roundoff = 0x1p-24;
constexpr double kHalfRoundoff = 0x1p-11;
constexpr double kBf16Roundoff = 0x1p-8;

constexpr std::size_t kWideInt8Group = 256;

float largestMagnitude(std::span<const float> values) {
    float largest = 0;
    for (const float value : values) {
        largest = std::max(largest, std::abs(value));
    }
    return largest;
}

/// How many levels are left when neither two codes with their signs, nor four magnitudes, may overflow a 16-bit
/// multiply-add with a weight's byte. The kernels' `stepFor` follows the same rule, and is restated here on purpose: a
/// tolerance that called it would widen with any mistake in it, and pass that mistake.
float levelsForNarrowSums(std::span<const float> x, float peak) {
    double bound = peak;
    for (std::size_t octet = 0; octet < x.size(); octet += 8) {
        for (const std::size_t i : {octet, octet + 2}) {
            const std::array<double, 4> four{x[i], x[i + 1], x[i + 4], x[i + 5]};
            const double magnitudes = std::abs(four[0]) + std::abs(four[1]) + std::abs(four[2]) + std::abs(four[3]);
            bound = std::max({bound, std::abs(four[0] + four[1]), std::abs(four[2] + four[3]), magnitudes * 127 / 253});
        }
    }
    return static_cast<float>(std::floor(127.0 * peak / bound + 0.001));
}

/// Codes are `round(x / step)`, and stand for `code · storedStep`.
struct Int8Scheme {
    float step;
    float storedStep;
};

/// A step for each 32 values that is stored as f16; one for each 256; and one for each 32 with fewer levels.
std::array<Int8Scheme, kInt8Schemes> int8SchemesFor(std::span<const float> group, float widePeak) {
    const float peak = largestMagnitude(group);
    const float step = peak / 127;
    // Outside this range an f16 keeps less than four bits of the step, and that loss is a finding.
    const bool fitsHalf = step >= 0x1p-21F && step <= 65504.0F;
    const float levels = levelsForNarrowSums(group, peak);
    return {{{step, fitsHalf ? halfToFloat(floatToHalf(step)) : step},
             {widePeak / 127, widePeak / 127},
             {peak / levels, peak / levels}}};
}

ActivationGroup summarizeGroup(std::span<const float> values, float widePeak) {
    ActivationGroup group;
    double fourths = 0;
    for (const double value : values) {
        group.sum += value;
        group.squares += value * value;
        fourths += value * value * value * value;
    }
    group.rootOfFourths = std::sqrt(fourths);
    const double peak = largestMagnitude(values);
    const std::array schemes = int8SchemesFor(values, widePeak);
    for (int i = 0; i < kInt8Schemes; ++i) {
        const double step = schemes[i].step;
        if (!(step > 0)) {
            continue;
        }
        double errorSquares = 0;
        double ties = 0;
        for (const double value : values) {
            const double code = std::rint(value / step);
            const double error = code * schemes[i].storedStep - value;
            ties += std::abs(value / step - code) > 0.4999 ? step : 0;
            group.int8ErrorSums[i] += error;
            errorSquares += error * error;
        }
        group.int8Ties = std::max(group.int8Ties, ties);
        // An error is uniform within a step, unless the values are smaller than that, or are bunched.
        group.int8Variance =
            std::max({group.int8Variance, std::min(step * step / 12, peak * peak), errorSquares / kToleranceGroup});
    }
    return group;
}

}  // namespace

std::vector<ActivationGroup> summarizeActivation(std::span<const float> row) {
    std::vector<ActivationGroup> groups;
    groups.reserve(row.size() / kToleranceGroup);
    float widePeak = 0;
    for (std::size_t first = 0; first < row.size(); first += kToleranceGroup) {
        if (first % kWideInt8Group == 0) {
            widePeak = largestMagnitude(row.subspan(first, std::min(kWideInt8Group, row.size() - first)));
        }
        groups.push_back(summarizeGroup(row.subspan(first, kToleranceGroup), widePeak));
    }
    return groups;
}

std::array<float, kArithmetics.size()> CellSums::tolerances(int lane, std::int64_t in) const {
    const auto terms = static_cast<double>(in);
    const double size = std::abs(value[lane]);
    const double underflow = terms * std::numeric_limits<float>::denorm_min();

    // Each addition errs in proportion to the partial sum. Those errors cancel as in a random walk, except where
    // nearly equal terms are added over and over: then they drift one way.
    const double walk = std::sqrt(kToleranceGroup * peakSquares[lane]) + 2 * (size + std::abs(offsets[lane]));
    const double leaning = std::max(size, lean[lane]);
    const double allTerms = std::sqrt(terms * termSquares[lane]);
    const double drift = leaning * (16 * leaning < allTerms ? 16 * leaning / allTerms : 1.0) / 2;
    const double float32 = kFloat32Roundoff * (std::sqrt(terms) * walk + terms * drift) + 8 * underflow;

    // Two roundings a term, each with a variance of at most a third of the roundoff's square. Instructions for bf16
    // flush subnormals.
    const double bf16 = kBf16Roundoff * (kDeviations * std::sqrt(termSquares[lane] * 2 / 3) + size + lean[lane]) +
                        terms * std::numeric_limits<float>::min();

    // Scales and block sums may be kept as f16. A product of two scales that underflows loses that much for each unit
    // of the integer sum.
    double bias = 0;
    for (const Lanes& ofScheme : int8Bias) {
        bias = std::max(bias, std::abs(ofScheme[lane]));
    }
    bias += int8Ties[lane];
    const double blockSums = kHalfRoundoff * offsetSizes[lane];
    const double int8 = std::sqrt(kDeviations * kDeviations * int8Variance[lane] + blockSums * blockSums) + bias +
                        2 * kHalfRoundoff * (size + lean[lane]) + 127 * 127 * underflow;

    const auto narrowed = [](double tolerance) {
        return static_cast<float>(std::min<double>(tolerance, std::numeric_limits<float>::max()));
    };
    return {narrowed(float32), narrowed(float32 + bf16), narrowed(float32 + int8)};
}

}  // namespace quantlens
