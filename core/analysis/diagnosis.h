#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/analysis/fault.h"
#include "core/analysis/verdict.h"

namespace quantlens {

struct Diagnosis {
    /// `judgeForeign`'s, or float32's where a fault hides within the tolerance of rounding and is reproduced exactly.
    Verdict verdict;
    /// The smallest set of faults whose replay reproduces the output. Empty if it agrees, or if none does.
    FaultSet causes;
    /// One for each cause.
    std::vector<Explanation> explanations;
    /// The arithmetic within which the replay reproduces the output.
    Arithmetic arithmetic = Arithmetic::Float32;
    /// Other sets of the same size that these operands cannot tell from `causes`.
    std::vector<FaultSet> alternatives;
    /// Without a cause: single faults that reproduce the output, in too few cells to rule out chance.
    FaultSet suspects;
    /// Where the errors lie, a sentence each: rows, columns, period. Empty if no cell diverges.
    std::vector<std::string> pattern;

    [[nodiscard]] bool unexplained() const { return verdict.diverged > 0 && causes.empty(); }
    /// In a sentence or two.
    [[nodiscard]] std::string whyUnexplained() const;
    /// Everything but the verdict as plain text, in paragraphs. Empty if no cell diverges.
    [[nodiscard]] std::string text() const;
};

/// Judges an output of `truth`'s product, and replays faults alone and in pairs to explain it.
Diagnosis diagnose(const GroundTruth& truth, std::span<const float> output, Parallelism parallelism = {});

}  // namespace quantlens
