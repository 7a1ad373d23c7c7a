#include "core/analysis/column_matching.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/analysis/verdict.h"

namespace quantlens {
namespace {

/// Pairs each written column of the output with a column of the replay, which it looks up by its first cell.
class ColumnMatcher {
public:
    ColumnMatcher(const ColumnComparer& compare, const Progress* progress)
        : compare_(compare),
          progress_(progress),
          sourceOf_(compare.placement.writtenColumns, kUnmatched),
          holderOf_(compare.placement.columns, kUnmatched),
          reachedFrom_(compare.placement.columns, kUnmatched) {
        for (std::int64_t column = 0; column < compare.placement.columns; ++column) {
            if (isFiniteAsFloat(replayedKey(column))) {
                sources_.push_back(column);
                reach_ = std::max<double>(reach_, compare.replay.tolerances(compare.arithmetic)[column]);
            }
        }
        std::ranges::sort(sources_, {}, [&](std::int64_t column) { return replayedKey(column); });
    }

    std::vector<std::int64_t> match() {
        std::vector<std::int64_t> misplaced;
        for (std::int64_t column = 0; column < std::ssize(sourceOf_); ++column) {
            if (compare_.distance(column, column)) {
                sourceOf_[column] = holderOf_[column] = column;
            } else if (std::isfinite(observedKey(column))) {
                misplaced.push_back(column);
            } else {
                return {};
            }
        }
        std::ranges::sort(misplaced, {}, [&](std::int64_t column) { return observedKey(column); });
        const bool matched = std::ranges::all_of(
            misplaced, [&](std::int64_t column) { return takeFreeSource(column) || displaceOthers(column); });
        return matched ? sourceOf_ : std::vector<std::int64_t>();
    }

private:
    static constexpr std::int64_t kUnmatched = -1;

    [[nodiscard]] double replayedKey(std::int64_t column) const { return compare_.replay.values[column]; }
    [[nodiscard]] double observedKey(std::int64_t column) const {
        return compare_.output[compare_.placement.indexOf({0, column})];
    }

    [[nodiscard]] std::span<const std::int64_t> sourcesNear(std::int64_t column) const {
        if (progress_ != nullptr) {
            progress_->throwIfCancelled();
        }
        const auto key = [&](std::int64_t source) { return replayedKey(source); };
        return {std::ranges::lower_bound(sources_, observedKey(column) - reach_, {}, key),
                std::ranges::upper_bound(sources_, observedKey(column) + reach_, {}, key)};
    }

    bool takeFreeSource(std::int64_t column) {
        // With one row to go by, taking the nearest would strand later columns, and taking the smallest cannot.
        const bool takeFirst = compare_.placement.writtenRows == 1 || compare_.placement.faults.firstRowReused;
        std::optional<std::pair<double, std::int64_t>> best;
        for (const std::int64_t source : sourcesNear(column)) {
            const std::optional<double> distance =
                holderOf_[source] == kUnmatched ? compare_.distance(source, column) : std::nullopt;
            if (distance && (!best || *distance < best->first)) {
                best = {*distance, source};
            }
            if (best && takeFirst) {
                break;
            }
        }
        if (best) {
            sourceOf_[column] = best->second;
            holderOf_[best->second] = column;
        }
        return best.has_value();
    }

    /// Near twins may have taken each other's partner. This finds the shortest chain of exchanges that frees one.
    bool displaceOthers(std::int64_t column) {
        std::vector<std::int64_t> queue{column};
        std::ranges::fill(reachedFrom_, kUnmatched);
        for (std::size_t next = 0; next < queue.size() && stepsLeft_ > 0; ++next) {
            const std::span<const std::int64_t> near = sourcesNear(queue[next]);
            stepsLeft_ -= std::ssize(near);
            for (std::int64_t source : near) {
                if (reachedFrom_[source] != kUnmatched || !compare_.distance(source, queue[next])) {
                    continue;
                }
                reachedFrom_[source] = queue[next];
                if (holderOf_[source] != kUnmatched) {
                    queue.push_back(holderOf_[source]);
                    continue;
                }
                while (source != kUnmatched) {
                    holderOf_[source] = reachedFrom_[source];
                    source = std::exchange(sourceOf_[reachedFrom_[source]], source);
                }
                return true;
            }
        }
        return false;
    }

    const ColumnComparer& compare_;
    const Progress* progress_;
    std::vector<std::int64_t> sourceOf_;
    std::vector<std::int64_t> holderOf_;
    std::vector<std::int64_t> reachedFrom_;
    std::vector<std::int64_t> sources_;
    double reach_ = 0;
    /// Bounds the search for exchanges, which noise would make quadratic.
    std::int64_t stepsLeft_ = std::int64_t{1} << 26;
};

/// The largest ratio in the column, or any that reaches `enough`.
float largestRatio(const ColumnComparer& compare, std::int64_t replayed, std::int64_t observed, float enough) {
    float largest = 0;
    for (std::int64_t row = 0; row < compare.placement.writtenRows && largest < enough; ++row) {
        largest = std::max(largest, compare.ratio(row, replayed, observed));
    }
    return largest;
}

/// Among many columns, any value has a near twin, so noise or an unrelated output can often be paired up too. A pair
/// counts only as far as it is closer than the next best.
bool isMoreThanTwins(const ColumnComparer& compare, std::span<const std::int64_t> permutation) {
    constexpr std::size_t kMostColumnsWeighed = 256;
    // What rounding typically leaves. Closer than that is luck.
    constexpr float kTypicalRatio = 0.15F;
    std::vector<std::int64_t> moved;
    for (std::int64_t column = 0; column < std::ssize(permutation); ++column) {
        if (permutation[column] != column) {
            moved.push_back(column);
        }
    }
    // The values at both ends have the fewest twins.
    std::ranges::sort(moved, {}, [&](std::int64_t column) { return compare.replay.values[permutation[column]]; });
    double evidence = 0;
    for (std::size_t i = 0; i < std::min(moved.size(), kMostColumnsWeighed) && evidence < kLeastEvidence; ++i) {
        const std::int64_t column = moved[i % 2 == 0 ? i / 2 : moved.size() - 1 - i / 2];
        const float own = 2 * std::max(kTypicalRatio, largestRatio(compare, permutation[column], column, 1));
        float nextBest = std::numeric_limits<float>::max();
        for (std::int64_t other = 0; other < compare.placement.columns && nextBest > own; ++other) {
            if (other != permutation[column]) {
                nextBest = std::min(nextBest, largestRatio(compare, other, column, nextBest));
            }
        }
        evidence += std::log(std::max(nextBest, own) / static_cast<double>(own));
    }
    return evidence >= kLeastEvidence;
}

}  // namespace

float ColumnComparer::ratio(std::int64_t row, std::int64_t replayed, std::int64_t observed) const {
    const std::int64_t index = replay.indexOf({placement.sourceRow(row), replayed});
    return errorRatio(replay.values[index], replay.tolerances(arithmetic)[index],
                      output[placement.indexOf({row, observed})]);
}

std::optional<double> ColumnComparer::distance(std::int64_t replayed, std::int64_t observed) const {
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

std::vector<std::int64_t> findPermutation(const ColumnComparer& compare, const Progress* progress) {
    // The usual permutation of attention heads is one guess and not a search, so twins do not weaken it.
    const Placement& placement = compare.placement;
    std::vector<std::int64_t> permutation =
        Placement::injected(placement.faults, placement.rows, placement.columns).permutation;
    std::int64_t matching = 0;
    while (matching < placement.writtenColumns && compare.distance(permutation[matching], matching)) {
        ++matching;
    }
    if (matching == placement.writtenColumns) {
        return permutation;
    }
    permutation = ColumnMatcher(compare, progress).match();
    return isMoreThanTwins(compare, permutation) ? permutation : std::vector<std::int64_t>();
}

}  // namespace quantlens
