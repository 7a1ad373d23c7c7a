#include "core/analysis/replay_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/analysis/column_matching.h"
#include "core/analysis/verdict.h"

namespace quantlens {
namespace {

Closeness closenessOf(Arithmetic arithmetic) {
    return arithmetic == Arithmetic::Float32 ? Closeness::Exact : Closeness::WithinRounding;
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
    const std::vector<std::int64_t>& known = placement.permutation;
    const bool mayBeAnywhere = placement.faults.permuted && known.empty();
    const std::int64_t place = known.empty() ? column : std::ranges::find(known, column) - known.begin();
    const std::int64_t first = mayBeAnywhere ? 0 : place;
    const std::int64_t end = mayBeAnywhere ? placement.columns : place + 1;
    for (const auto& [arithmetic, name] : kArithmetics) {
        for (std::int64_t observed = first; observed < end; ++observed) {
            if (ColumnComparer{replay, placement, output, arithmetic}.distance(0, observed)) {
                return closenessOf(arithmetic);
            }
        }
    }
    return Closeness::Different;
}

ReplayFit fitReplay(const Product& replay, Placement placement, const Product& truth, std::span<const float> output,
                    const Progress* progress) {
    for (const auto& [arithmetic, name] : kArithmetics) {
        if (placement.faults.permuted && placement.permutation.empty()) {
            placement.permutation = findPermutation({replay, placement, output, arithmetic}, progress);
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
    if (!nextDivergence(placed, output, fit.arithmetic)) {
        fit.lacksEvidence = !isBeyondChance(truth, placed.tolerances(fit.arithmetic), output);
        fit.closeness = fit.lacksEvidence ? Closeness::Different : closenessOf(fit.arithmetic);
    }
    fit.placement = std::move(placement);
    return fit;
}

}  // namespace quantlens
