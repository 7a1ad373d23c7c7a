#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/analysis/placement.h"

namespace quantlens {

/// The odds that a match needs against being chance: a million to one, as a natural logarithm. A few hundred candidates
/// are tried, which leaves thousands to one.
inline constexpr double kLeastEvidence = 13.8;

/// Compares columns of a replay with columns of an output, over the rows that were written.
struct ColumnComparer {
    const Product& replay;
    const Placement& placement;
    std::span<const float> output;
    Arithmetic arithmetic;

    [[nodiscard]] float ratio(std::int64_t row, std::int64_t replayed, std::int64_t observed) const;
    /// The sum of squared ratios, if no cell diverges.
    [[nodiscard]] std::optional<double> distance(std::int64_t replayed, std::int64_t observed) const;
};

/// For each column of the output, the column of the replay that it holds. Empty if there is no such permutation, or
/// only one that could be chance.
std::vector<std::int64_t> findPermutation(const ColumnComparer& compare, const Progress* progress);

}  // namespace quantlens
