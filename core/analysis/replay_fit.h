#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/analysis/placement.h"

/// Whether a replayed product, put where a placement says, is the output that was observed.
namespace quantlens {

/// Closest first.
enum class Closeness : std::uint8_t { Exact, WithinRounding, Different };

/// The quick test: `replay` is that of the one weight row `column`, as a product of one column.
Closeness closenessOfColumn(const Product& replay, std::int64_t column, const Placement& placement,
                            std::span<const float> output);

struct ReplayFit {
    Closeness closeness = Closeness::Different;
    Arithmetic arithmetic = Arithmetic::Float32;
    /// Whether it is Different only because the match could be chance.
    bool lacksEvidence = false;
    /// The sum of squared errors, in units of the int8 tolerance.
    double residual = 0;
    /// A weight row for which the replay is not exact, to screen other candidates on.
    std::optional<std::int64_t> counterexample;
    /// With the permutation that was found.
    Placement placement;
};

/// The full test. A match that could be chance, because too few cells tell the replay from the truth, is no match.
ReplayFit fitReplay(const Product& replay, Placement placement, const Product& truth, std::span<const float> output,
                    const Progress* progress);

}  // namespace quantlens
