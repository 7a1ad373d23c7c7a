#include "core/analysis/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/analysis/error_pattern.h"
#include "core/analysis/multiplier.h"
#include "core/analysis/replay_fit.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

struct Candidate {
    FaultSet faults;
    Misreading misreading;
    Placement placement;
    /// The best that it can still be, after that many of the screening columns.
    Closeness closeness = Closeness::Exact;
    std::size_t columnsScreened = 0;
    std::optional<ReplayFit> fit{};
};

/// With a few rows, any column has a near twin somewhere, so the screen passes each fault that is paired with an
/// unknown permutation. On a large weight, replaying them all would take thirty times as long as the rest.
bool canSearchForPermutation(const GroundTruth& truth, const Misreading& misreading) {
    constexpr std::int64_t kTellingRows = 4;
    constexpr std::int64_t kMostWeightsReplayedBlindly = 1 << 24;
    return !misreading.changesWeight() || truth.rows >= kTellingRows ||
           truth.weight.shape().elementCount() <= kMostWeightsReplayedBlindly;
}

/// Every fault that the weight could have, alone and then in pairs, and in each of its variants.
std::vector<Candidate> candidatesFor(const GroundTruth& truth, std::span<const float> output) {
    const Format& format = truth.weight.format();
    std::vector<std::pair<const Fault*, bool>> forms;
    for (const Fault& fault : allFaults()) {
        for (const bool variant : {false, true}) {
            if (fault.appliesTo(format) && (!variant || fault.applyVariant != nullptr)) {
                forms.emplace_back(&fault, variant);
            }
        }
    }
    std::vector<Candidate> candidates;
    const auto add = [&](std::initializer_list<std::pair<const Fault*, bool>> chosen) {
        FaultSet faults;
        Misreading misreading(format);
        for (const auto& [fault, variant] : chosen) {
            faults.push_back(fault);
            misreading.add(*fault, variant);
        }
        const std::optional<Placement> placement =
            misreading.output.permuted && !canSearchForPermutation(truth, misreading)
                ? Placement::injected(misreading.output, truth.rows, truth.columns)
                : Placement::seenIn(output, misreading.output, truth.rows, truth.columns);
        if (placement && misreading.canRead(truth.weight)) {
            candidates.push_back({std::move(faults), misreading, *placement});
        }
    };
    for (std::size_t i = 0; i < forms.size(); ++i) {
        add({forms[i]});
        for (std::size_t j = i + 1; j < forms.size(); ++j) {
            if (forms[i].first->combinesWith(*forms[j].first)) {
                add({forms[i], forms[j]});
            }
        }
    }
    return candidates;
}

/// Screens candidates on a few weight rows, and replays in full only those that pass. A replay that fails adds the row
/// on which it failed to the screen, so that its relatives fail early.
class CauseSearch {
public:
    CauseSearch(const GroundTruth& truth, std::span<const float> output, Parallelism parallelism)
        : truth_(truth),
          output_(output),
          parallelism_(parallelism),
          multiplier_(truth.x, parallelism),
          candidates_(candidatesFor(truth, output)),
          screen_{judge(truth, output, Arithmetic::Float32).worst.column, truth.columns / 3, truth.columns - 1} {}

    /// The sets of that size, with or without a transposed weight, that reproduce the output so closely, best first.
    std::vector<const Candidate*> find(std::size_t size, bool transposed, Closeness needed) {
        std::vector<Candidate*> open;
        for (Candidate& candidate : candidates_) {
            if (candidate.faults.size() == size && candidate.misreading.transposed == transposed) {
                open.push_back(&candidate);
            }
        }
        parallelFor(std::ssize(open), parallelism_, [&](std::int64_t i) { screen(*open[i], needed); });
        std::vector<const Candidate*> found;
        for (Candidate* candidate : open) {
            screen(*candidate, needed);
            if (candidate->closeness <= needed && !candidate->fit) {
                confirm(*candidate);
            }
            if (candidate->closeness <= needed) {
                found.push_back(candidate);
            }
        }
        // On a square grid the two order faults are one permutation, and only the weight's own order tells them apart.
        std::ranges::stable_sort(found, {}, [&](const Candidate* candidate) {
            return std::pair(candidate->fit->residual, candidate->misreading.storedOrder != truth_.weight.order());
        });
        return found;
    }

    /// Of the single faults that have been replayed in full.
    [[nodiscard]] FaultSet lackingEvidence() const {
        FaultSet faults;
        for (const Candidate& candidate : candidates_) {
            if (candidate.faults.size() == 1 && candidate.fit && candidate.fit->lacksEvidence &&
                std::ranges::count(faults, candidate.faults.front()) == 0) {
                faults.push_back(candidate.faults.front());
            }
        }
        return faults;
    }

private:
    void screen(Candidate& candidate, Closeness needed) const {
        const MisreadWeight weight(truth_.weight, candidate.misreading);
        while (!candidate.fit && candidate.closeness <= needed && candidate.columnsScreened < screen_.size()) {
            const std::int64_t column = screen_[candidate.columnsScreened++];
            candidate.closeness =
                std::max(candidate.closeness,
                         closenessOfColumn(multiplier_.times(weight, column, 1), column, candidate.placement, output_));
        }
    }

    void confirm(Candidate& candidate) {
        const auto fitOf = [&](const Product& replay) {
            return fitReplay(replay, candidate.placement, truth_, output_, parallelism_.progress);
        };
        candidate.fit = candidate.misreading.changesWeight()
                            ? fitOf(multiplier_.times(MisreadWeight(truth_.weight, candidate.misreading), parallelism_))
                            : fitOf(truth_);
        candidate.closeness = candidate.fit->closeness;
        if (candidate.fit->counterexample) {
            screen_.push_back(*candidate.fit->counterexample);
        }
    }

    const GroundTruth& truth_;
    std::span<const float> output_;
    Parallelism parallelism_;
    Multiplier multiplier_;
    std::vector<Candidate> candidates_;
    std::vector<std::int64_t> screen_;
};

/// An exact replay outranks a smaller one that needs rounding, since no rounding kernel is exact by chance.
std::vector<const Candidate*> findBestCauses(CauseSearch& search, bool transposed, Closeness loosest) {
    for (const Closeness needed : {Closeness::Exact, loosest}) {
        for (const std::size_t size : {1U, 2U}) {
            if (std::vector<const Candidate*> found = search.find(size, transposed, needed); !found.empty()) {
                return found;
            }
        }
    }
    return {};
}

/// What the output says about the numbers that a fault leaves open.
std::string particularsOf(const Fault& fault, const Format& format, const Placement& placement) {
    const OutputFaults own = Misreading(format, {&fault}).output;
    std::string text;
    if (own.tailUnwritten && placement.writtenColumns < placement.columns) {
        text += fmt::format(" It stopped after {} of {} outputs a row.", grouped(placement.writtenColumns),
                            grouped(placement.columns));
    }
    if (own.tailUnwritten && placement.writtenRows < placement.rows) {
        text += fmt::format(" It stopped after {} of {} activation rows.", grouped(placement.writtenRows),
                            grouped(placement.rows));
    }
    if (own.permuted) {
        std::int64_t first = 0;
        while (placement.permutation[first] == first) {
            ++first;
        }
        const std::span shown = std::span(placement.permutation)
                                    .subspan(first, std::min<std::int64_t>(8, placement.writtenColumns - first));
        text += fmt::format(" Outputs {} to {} hold the values of {}.", first, first + std::ssize(shown) - 1,
                            fmt::join(shown, ", "));
    }
    return text;
}

}  // namespace

Diagnosis diagnose(const GroundTruth& truth, std::span<const float> output, Parallelism parallelism) {
    Diagnosis diagnosis{.verdict = judgeForeign(truth, output)};
    diagnosis.arithmetic = diagnosis.verdict.arithmetic;
    if (diagnosis.verdict.diverged == 0 && diagnosis.arithmetic == Arithmetic::Float32) {
        return diagnosis;
    }
    CauseSearch search(truth, output, parallelism);
    const bool diverges = diagnosis.verdict.diverged > 0;
    std::vector<const Candidate*> found =
        findBestCauses(search, false, diverges ? Closeness::WithinRounding : Closeness::Exact);
    // One row of a transposed weight takes a block for each input to screen, and no other fault resembles it.
    if (found.empty() && diverges) {
        found = findBestCauses(search, true, Closeness::WithinRounding);
    }
    truth.weight.storage().bytes().throwIfChanged();
    if (!found.empty()) {
        const Candidate& best = *found.front();
        diagnosis.causes = best.faults;
        diagnosis.arithmetic = best.fit->arithmetic;
        diagnosis.verdict = judge(truth, output, diagnosis.arithmetic);
        for (const Fault* fault : best.faults) {
            diagnosis.explanations.push_back(explain(*fault, truth.weight));
            diagnosis.explanations.back().did += particularsOf(*fault, truth.weight.format(), best.fit->placement);
        }
        for (const Candidate* other : found) {
            const bool isAsGood = other->fit->residual <= 2 * best.fit->residual;
            if (isAsGood && other->faults != best.faults &&
                std::ranges::count(diagnosis.alternatives, other->faults) == 0) {
                diagnosis.alternatives.push_back(other->faults);
            }
        }
    }
    if (diagnosis.unexplained()) {
        diagnosis.suspects = search.lackingEvidence();
    }
    diagnosis.pattern = describeErrorPattern(truth, output, diagnosis.verdict.arithmetic);
    return diagnosis;
}

std::string Diagnosis::whyUnexplained() const {
    if (suspects.empty()) {
        return "No known fault, alone or in a pair, reproduces this output.";
    }
    return fmt::format(
        "Replaying {} gives this output, but so few cells diverge that it could be chance. More activation rows would "
        "tell.",
        idsOf(suspects, " or "));
}

std::string Diagnosis::text() const {
    std::vector<std::string> paragraphs;
    if (unexplained()) {
        paragraphs.emplace_back("Cause: unexplained. " + whyUnexplained());
    }
    for (std::size_t i = 0; i < causes.size(); ++i) {
        paragraphs.push_back(
            fmt::format("Cause: {}\n  What happened: {}\n  What is right: {}\n  Why a simple test passes: {}",
                        causes[i]->id, explanations[i].did, explanations[i].should, explanations[i].hiddenBy));
    }
    if (!causes.empty()) {
        std::string& proof =
            paragraphs.emplace_back(fmt::format("Replaying {} reproduces every output within {} rounding.",
                                                causes.size() == 1 ? "this fault" : "both faults", nameOf(arithmetic)));
        for (const FaultSet& other : alternatives) {
            proof += fmt::format(" On these operands, {} gives the same output.", idsOf(other, " with "));
        }
    }
    if (!pattern.empty()) {
        paragraphs.push_back(fmt::format("Pattern: {}", fmt::join(pattern, " ")));
    }
    return fmt::format("{}", fmt::join(paragraphs, "\n\n"));
}

}  // namespace quantlens
