#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/kernels/kernel.h"

/// How far a correct kernel may stray from the exact product. Each bound is a sum, over groups of 32 inputs, of a
/// statistic of the activation times one of the weight, so it costs a fraction of the product itself.
/// docs/verdicts.md derives the bounds.
namespace quantlens {

inline constexpr int kToleranceGroup = 32;
/// The ways of rounding an activation to int8 that are tried out on it.
inline constexpr int kInt8Schemes = 3;

struct ActivationGroup {
    double sum = 0;
    double squares = 0;
    double rootOfFourths = 0;
    /// Of the error of one value that is rounded to int8.
    double int8Variance = 0;
    std::array<double, kInt8Schemes> int8ErrorSums{};
    /// How far such a sum moves if the values that lie halfway between two codes go the other way.
    double int8Ties = 0;
};

/// One for each group of the row. It must be whole groups.
std::vector<ActivationGroup> summarizeActivation(std::span<const float> row);

/// Weight rows are summed eight at a time, one in each vector lane.
inline constexpr int kProductLanes = 8;
using Lanes = std::array<double, kProductLanes>;
using WeightTile = std::array<Lanes, kToleranceGroup>;

struct WeightGroups {
    Lanes mean{};
    Lanes squares{};
    Lanes rootOfFourths{};
    /// The largest |w|. It also stands for the size of a minimum or a zero point that a kernel sums separately.
    Lanes peak{};

    [[gnu::always_inline]] explicit WeightGroups(const WeightTile& tile) {
#pragma omp simd
        for (int lane = 0; lane < kProductLanes; ++lane) {
            double sum = 0;
            double second = 0;
            double fourth = 0;
            double largestSquare = 0;
#pragma GCC unroll 32
            for (int i = 0; i < kToleranceGroup; ++i) {
                const double square = tile[i][lane] * tile[i][lane];
                sum += tile[i][lane];
                second += square;
                fourth += square * square;
                largestSquare = largestSquare > square ? largestSquare : square;
            }
            mean[lane] = sum / kToleranceGroup;
            squares[lane] = second;
            rootOfFourths[lane] = std::sqrt(fourth);
            peak[lane] = std::sqrt(largestSquare);
        }
    }
};

/// The running sums of the cells of one activation row and eight weight rows.
struct alignas(64) CellSums {
    Lanes value{};
    /// Two upper bounds on Σ(x·w)², of which the first holds for a minimum that is summed separately too.
    Lanes peakSquares{};
    Lanes termSquares{};
    /// The part of the sum in which terms lean one way, so that their rounding errors may too.
    Lanes lean{};
    Lanes offsets{};
    Lanes offsetSizes{};
    Lanes int8Variance{};
    std::array<Lanes, kInt8Schemes> int8Bias{};
    Lanes int8Ties{};

    [[gnu::always_inline]] void add(const ActivationGroup x, const WeightGroups& w) {
#pragma omp simd
        for (int lane = 0; lane < kProductLanes; ++lane) {
            peakSquares[lane] += x.squares * w.peak[lane] * w.peak[lane];
            termSquares[lane] += x.rootOfFourths * w.rootOfFourths[lane];
            lean[lane] += std::abs(x.sum * w.mean[lane]);
            offsets[lane] += x.sum * w.peak[lane];
            offsetSizes[lane] += std::abs(x.sum) * w.peak[lane];
            int8Variance[lane] += x.int8Variance * w.squares[lane];
            int8Ties[lane] += x.int8Ties * std::abs(w.mean[lane]);
#pragma GCC unroll 4
            for (int scheme = 0; scheme < kInt8Schemes; ++scheme) {
                int8Bias[scheme][lane] += x.int8ErrorSums[scheme] * w.mean[lane];
            }
        }
    }

    /// In the order of `Arithmetic`, for a sum of `in` terms.
    [[nodiscard]] std::array<float, kArithmetics.size()> tolerances(int lane, std::int64_t in) const;
};

}  // namespace quantlens
