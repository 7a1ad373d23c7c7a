#include "core/analysis/error_pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/analysis/verdict.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// Such as "3, 32–47, …".
std::string markedRanges(const std::vector<bool>& marked) {
    constexpr std::size_t kMostRanges = 6;
    std::vector<std::string> ranges;
    for (std::size_t first = 0; first < marked.size() && ranges.size() <= kMostRanges; ++first) {
        if (!marked[first] || (first > 0 && marked[first - 1])) {
            continue;
        }
        std::size_t last = first;
        while (last + 1 < marked.size() && marked[last + 1]) {
            ++last;
        }
        ranges.push_back(first == last ? fmt::to_string(first) : fmt::format("{}–{}", first, last));
    }
    if (ranges.size() > kMostRanges) {
        ranges.back() = "…";
    }
    return fmt::format("{}", fmt::join(ranges, ", "));
}

/// The marked remainders of the shortest period that repeats three times or more. A wrong value is sometimes near the
/// right one, so a remainder may miss a few marks, but the others must have none.
std::vector<bool> markedRemainders(const std::vector<bool>& marked) {
    constexpr std::size_t kLongestPeriod = 256;
    for (std::size_t period = 2; period <= std::min(kLongestPeriod, marked.size() / 3); ++period) {
        std::vector<bool> remainders(period);
        bool fits = true;
        for (std::size_t remainder = 0; remainder < period && fits; ++remainder) {
            std::size_t members = 0;
            std::size_t marks = 0;
            for (std::size_t i = remainder; i < marked.size(); i += period) {
                ++members;
                marks += marked[i] ? 1 : 0;
            }
            remainders[remainder] = marks > 0;
            fits = marks == 0 || 4 * marks >= 3 * members;
        }
        if (fits && std::ranges::count(remainders, false) > 0) {
            return remainders;
        }
    }
    return {};
}

/// A factor and an offset that turn the true values of the diverged cells into the observed ones, in words.
std::optional<std::string> describeLinearError(const Product& expected, std::span<const float> output,
                                               std::span<const std::int64_t> cells) {
    constexpr std::size_t kFewestCells = 4;
    constexpr double kLargestMisfit = 1e-3;
    double trueSquares = 0;
    double products = 0;
    double errors = 0;
    double errorSquares = 0;
    for (const std::int64_t i : cells) {
        const double error = output[i] - expected.values[i];
        trueSquares += expected.values[i] * expected.values[i];
        products += expected.values[i] * error;
        errors += error;
        errorSquares += error * error;
    }
    const auto count = static_cast<double>(cells.size());
    if (cells.size() >= kFewestCells && products * products / trueSquares > (1 - kLargestMisfit) * errorSquares) {
        const double factor = 1 + products / trueSquares;
        return std::abs(factor) < 1e-6 ? "They are next to zero."
                                       : fmt::format("They are {:.4g} times the true values.", factor);
    }
    if (cells.size() >= kFewestCells && errors * errors / count > (1 - kLargestMisfit) * errorSquares) {
        return fmt::format("They are all off by {:+.4g}.", errors / count);
    }
    return std::nullopt;
}

/// Whether each column has one error in all rows, although the rows' true values differ.
bool isOffByColumn(const Product& expected, std::span<const float> output, Arithmetic arithmetic) {
    constexpr std::int64_t kFewestTellingCells = 16;
    // A fault that is barely past the tolerance would be the same in every row by chance.
    constexpr double kClearly = 2;
    const std::span<const float> tolerances = expected.tolerances(arithmetic);
    std::int64_t telling = 0;
    for (std::int64_t i = expected.columns; i < expected.cellCount(); ++i) {
        const std::int64_t top = i % expected.columns;
        const double error = output[top] - expected.values[top];
        const double slack = tolerances[i] + tolerances[top];
        if (!(std::abs(output[i] - expected.values[i] - error) <= slack)) {
            return false;
        }
        telling += std::min(std::abs(error), std::abs(expected.values[i] - expected.values[top])) > kClearly * slack;
    }
    return telling >= kFewestTellingCells;
}

std::string describeWrongValues(const Product& expected, std::span<const float> output, Arithmetic arithmetic,
                                std::span<const std::int64_t> cells) {
    const auto observed = [&](std::int64_t i) { return output[i]; };
    const auto nans = std::ranges::count_if(cells, [](float value) { return std::isnan(value); }, observed);
    if (nans == std::ssize(cells)) {
        return "They are all NaN, as when the output is never written, a scale is read from the wrong bytes, or a "
               "block of zeros is divided by its largest value.";
    }
    if (cells.size() > 1 && std::ranges::count(cells, output[cells[0]], observed) == std::ssize(cells)) {
        return fmt::format("They all hold {}.", output[cells[0]]);
    }
    if (std::optional<std::string> linear = describeLinearError(expected, output, cells)) {
        return *std::move(linear);
    }
    if (isOffByColumn(expected, output, arithmetic)) {
        return "Each column is off by the same amount in every row, as when the layer's bias has been added.";
    }
    const Cell first = expected.cellAt(cells[0]);
    return fmt::format("The first is ({}, {}), which holds {:.6g} and should hold {:.6g}.", first.row, first.column,
                       output[cells[0]], expected.values[cells[0]]);
}

}  // namespace

std::string describeMarked(const std::vector<bool>& marked, std::string_view noun) {
    const auto count = std::ranges::count(marked, true);
    if (count == 1) {
        return fmt::format("{} {}", noun, markedRanges(marked));
    }
    if (count == std::ssize(marked)) {
        return count == 2 ? fmt::format("both {}s", noun) : "all " + counted(count, noun);
    }
    const std::vector<bool> remainders = markedRemainders(marked);
    return fmt::format("{}s {} ({} of {}{})", noun, markedRanges(marked), grouped(count), grouped(marked.size()),
                       remainders.empty() ? ""
                                          : fmt::format(", with period {0}: {1} mod {0} is {2}", remainders.size(),
                                                        noun, markedRanges(remainders)));
}

std::vector<std::string> describeErrorPattern(const Product& expected, std::span<const float> output,
                                              Arithmetic arithmetic) {
    const std::vector<float> ratios = errorRatios(expected, output, arithmetic);
    std::vector<std::int64_t> cells;
    std::vector<bool> rows(expected.rows);
    std::vector<bool> columns(expected.columns);
    for (std::int64_t i = 0; i < expected.cellCount(); ++i) {
        if (ratios[i] > 1) {
            cells.push_back(i);
            rows[expected.cellAt(i).row] = true;
            columns[expected.cellAt(i).column] = true;
        }
    }
    if (cells.empty()) {
        return {};
    }
    const std::int64_t crossings = std::ranges::count(rows, true) * std::ranges::count(columns, true);
    return {
        fmt::format("The diverged cells lie {}in {} and in {}.", 2 * std::ssize(cells) <= crossings ? "scattered " : "",
                    describeMarked(rows, "row"), describeMarked(columns, "column")),
        describeWrongValues(expected, output, arithmetic, cells)};
}

}  // namespace quantlens
