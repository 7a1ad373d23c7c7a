#include "core/analysis/replay_fit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/analysis/verdict.h"

namespace quantlens {
namespace {

/// The natural logarithm of a million. A few hundred candidates are tried, so the odds against a chance match of any
/// of them are still thousands to one.
constexpr double kLeastEvidence = 13.8;

/// Compares columns of a replay with columns of the output.
struct ColumnComparer {
    const Product& replay;
    const Placement& placement;
    std::span<const float> output;
    Closeness closeness;

    [[nodiscard]] float tolerance(std::int64_t index) const {
        return closeness == Closeness::Exact
                   ? replay.tolerances(Arithmetic::Float32)[index]
                   : std::max(replay.tolerances(Arithmetic::Bf16)[index], replay.tolerances(Arithmetic::Int8)[index]);
    }
    [[nodiscard]] float ratio(std::int64_t row, std::int64_t replayed, std::int64_t observed) const {
        const std::int64_t index = replay.indexOf({placement.sourceRow(row), replayed});
        return errorRatio(replay.values[index], tolerance(index), output[placement.indexOf({row, observed})]);
    }
    /// The sum of squared ratios, if no cell diverges.
    [[nodiscard]] std::optional<double> distance(std::int64_t replayed, std::int64_t observed) const {
        double sum = 0;
        for (std::int64_t row = 0; row < placement.writtenRows; ++row) {
            const float cell = ratio(row, replayed, observed);
            if (cell > 1) {
                return std::nullopt;
            }
            sum += std::isnan(cell) ? 0 : cell * cell;
        }
        return sum;
    }
};

/// Whether most of the columns are far from the values in their places. Otherwise a shuffle among near neighbours would
/// explain any noise that is a little too large.
bool areFarFromTheirPlaces(const ColumnComparer& compare, std::span<const std::int64_t> columns) {
    constexpr float kFar = 4;
    const auto far = std::ranges::count_if(columns, [&](std::int64_t column) {
        for (std::int64_t row = 0; row < compare.placement.writtenRows; ++row) {
            if (compare.ratio(row, column, column) > kFar) {
                return true;
            }
        }
        return false;
    });
    return 2 * far > std::ssize(columns);
}

/// Columns that agree stay in place. Each other one is looked up among the rest, by its value in the first row.
std::vector<std::int64_t> findPermutation(const ColumnComparer& compare, const Progress* progress) {
    const Placement& placement = compare.placement;
    const auto observedKey = [&](std::int64_t column) { return compare.output[placement.indexOf({0, column})]; };
    const auto replayedKey = [&](std::int64_t column) { return compare.replay.values[column]; };
    std::vector<std::int64_t> permutation(placement.columns);
    std::vector<std::int64_t> misplaced;
    std::vector<std::int64_t> sources;
    float reach = 0;
    for (std::int64_t column = 0; column < placement.columns; ++column) {
        permutation[column] = column;
        const bool written = column < placement.writtenColumns;
        if (written && compare.distance(column, column)) {
            continue;
        }
        if (written) {
            misplaced.push_back(column);
        }
        if (isFiniteAsFloat(replayedKey(column))) {
            sources.push_back(column);
            reach = std::max(reach, compare.tolerance(column));
        }
    }
    if (!std::ranges::all_of(misplaced, isFiniteAsFloat, observedKey) || !areFarFromTheirPlaces(compare, misplaced)) {
        return {};
    }
    std::ranges::sort(misplaced, {}, observedKey);
    std::ranges::sort(sources, {}, replayedKey);
    // With one row to go by, taking the nearest would strand later columns, and taking the smallest cannot.
    const bool takeFirst = placement.writtenRows == 1 || placement.faults.firstRowReused;
    std::vector<bool> taken(sources.size());
    std::size_t start = 0;
    for (const std::int64_t column : misplaced) {
        if (progress != nullptr) {
            progress->throwIfCancelled();
        }
        const double key = observedKey(column);
        while (start < sources.size() && (taken[start] || replayedKey(sources[start]) < key - reach)) {
            ++start;
        }
        std::optional<std::pair<double, std::size_t>> best;
        for (std::size_t i = start;
             i < sources.size() && replayedKey(sources[i]) <= key + reach && !(best && takeFirst); ++i) {
            const std::optional<double> distance = taken[i] ? std::nullopt : compare.distance(sources[i], column);
            if (distance && (!best || *distance < best->first)) {
                best = {*distance, i};
            }
        }
        if (!best) {
            return {};
        }
        taken[best->second] = true;
        permutation[column] = sources[best->second];
    }
    return permutation;
}

/// The replay, cell for cell as the output should hold it. Unwritten cells hold whatever the output does.
Product placedReplay(const Product& replay, const Placement& placement, std::span<const float> output) {
    Product placed = replay;
    for (std::int64_t i = 0; i < placed.cellCount(); ++i) {
        const std::optional<Cell> source = placement.sourceOf(i);
        placed.values[i] = source ? replay.values[replay.indexOf(*source)] : output[i];
        for (std::size_t table = 0; table < placed.toleranceTables.size(); ++table) {
            placed.toleranceTables[table][i] = source ? replay.toleranceTables[table][replay.indexOf(*source)] : 0;
        }
    }
    return placed;
}

/// A cell that is d away from the truth lands within t of a wrong replay about once in d / t tries.
bool isBeyondChance(const Product& truth, std::span<const float> tolerances, std::span<const float> output) {
    double evidence = 0;
    for (std::size_t i = 0; i < output.size() && evidence < kLeastEvidence; ++i) {
        const float odds = errorRatio(truth.values[i], tolerances[i], output[i]);
        const bool telling = odds > 1 && (std::isfinite(output[i]) || tolerances[i] == 0);
        evidence += telling ? std::log(odds) : 0;
    }
    return evidence >= kLeastEvidence;
}

}  // namespace

Closeness closenessOfColumn(const Product& replay, std::int64_t column, const Placement& placement,
                            std::span<const float> output) {
    const bool mayBeUnwritten =
        placement.faults.permuted ? placement.writtenColumns < placement.columns : column >= placement.writtenColumns;
    if (mayBeUnwritten) {
        return Closeness::Exact;
    }
    const std::int64_t first = placement.faults.permuted ? 0 : column;
    const std::int64_t end = placement.faults.permuted ? placement.columns : column + 1;
    for (const Closeness closeness : {Closeness::Exact, Closeness::WithinRounding}) {
        for (std::int64_t observed = first; observed < end; ++observed) {
            if (ColumnComparer{replay, placement, output, closeness}.distance(0, observed)) {
                return closeness;
            }
        }
    }
    return Closeness::Different;
}

ReplayFit fitReplay(const Product& replay, Placement placement, const Product& truth, std::span<const float> output,
                    const Progress* progress) {
    for (const Closeness closeness : {Closeness::Exact, Closeness::WithinRounding}) {
        if (placement.faults.permuted && placement.permutation.empty()) {
            placement.permutation = findPermutation({replay, placement, output, closeness}, progress);
        }
    }
    if (placement.faults.permuted && placement.permutation.empty()) {
        return {};
    }
    const Product placed = placedReplay(replay, placement, output);
    ReplayFit fit{.arithmetic = nearestArithmetic(placed, output)};
    float worst = 1;
    for (std::int64_t i = 0; i < placed.cellCount(); ++i) {
        const float ratio = errorRatio(placed.values[i], placed.tolerances(Arithmetic::Int8)[i], output[i]);
        fit.residual += std::isnan(ratio) ? 0 : static_cast<double>(ratio) * ratio;
        const float exactRatio = errorRatio(placed.values[i], placed.tolerances(Arithmetic::Float32)[i], output[i]);
        if (exactRatio > worst) {
            worst = exactRatio;
            fit.counterexample = placement.sourceOf(i)->column;
        }
    }
    if (!nextDivergence(placed, output, fit.arithmetic) &&
        isBeyondChance(truth, placed.tolerances(fit.arithmetic), output)) {
        fit.closeness = fit.arithmetic == Arithmetic::Float32 ? Closeness::Exact : Closeness::WithinRounding;
    }
    fit.placement = std::move(placement);
    return fit;
}

}  // namespace quantlens
