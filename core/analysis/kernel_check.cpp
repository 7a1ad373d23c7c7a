#include "core/analysis/kernel_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/analysis/check_cases.h"

namespace quantlens {
namespace {

CheckCase runCheckCase(const CheckRecipe& recipe, const UserKernel& kernel, const Progress* progress) {
    Progress inner(progress);
    CheckCase result{recipe.description(), computeGroundTruth(recipe.activation(), recipe.weight(), {1, &inner})};
    result.run = runMatmul(result.truth, {.userKernel = kernel}, &inner);
    return result;
}

/// Takes the plainest data and then the smallest size on each axis that still fails in the same way, until none
/// shrinks.
CheckCase shrinkCheckCase(CheckRecipe recipe, CheckCase smallest, const UserKernel& kernel, const Progress* progress) {
    const CallOutcome outcome = smallest.run.call.outcome;
    UserKernel impatient = kernel;
    if (outcome == CallOutcome::TimedOut) {
        // Not so short that starting the process would use it up.
        constexpr std::chrono::milliseconds kShortestLimit{100};
        impatient.timeLimit = std::min(kernel.timeLimit, std::max(kernel.timeLimit / 10, kShortestLimit));
    }
    const auto adoptIfItFails = [&](const CheckRecipe& smaller) {
        CheckCase tried = runCheckCase(smaller, impatient, progress);
        const bool fails = !tried.run.passed() && tried.run.call.outcome == outcome;
        if (fails) {
            recipe = smaller;
            smallest = std::move(tried);
        }
        return fails;
    };
    for (const auto& [data, name] : kCheckData) {
        if (data == recipe.data || adoptIfItFails({recipe.format, recipe.rows, recipe.out, recipe.blocks, data})) {
            break;
        }
    }
    for (bool shrank = true; shrank;) {
        shrank = false;
        for (const auto axis : {&CheckRecipe::rows, &CheckRecipe::out, &CheckRecipe::blocks}) {
            // Each try costs a process. A fault in a tail comes and goes with the size, so the first few are all tried,
            // and one that needs a larger size is past some limit, which bisection finds.
            constexpr std::int64_t kSizesInTurn = 17;
            for (std::int64_t passes = 0; passes + 1 < recipe.*axis;) {
                CheckRecipe smaller = recipe;
                smaller.*axis = passes < kSizesInTurn ? passes + 1 : std::midpoint(passes, recipe.*axis);
                if (adoptIfItFails(smaller)) {
                    shrank = true;
                } else {
                    passes = smaller.*axis;
                }
            }
        }
    }
    smallest.run.settings.userKernel = kernel;
    return smallest;
}

/// The least-squares factor from the true outputs to the kernel's.
double gainOf(const CheckCase& passed) {
    const std::vector<double>& truth = passed.truth.values;
    return std::inner_product(truth.begin(), truth.end(), passed.run.output.floats().begin(), 0.0) /
           std::inner_product(truth.begin(), truth.end(), truth.begin(), 0.0);
}

/// A paragraph to append, if the gain is further from 1 than rounding to nearest leaves it, which is about 10⁻⁴.
std::string remarkOnGain(std::optional<double> gain) {
    constexpr double kLargestChanceBias = 1e-3;
    if (!gain || std::abs(*gain - 1) <= kLargestChanceBias) {
        return {};
    }
    return fmt::format(
        "\n\nOn average, its outputs are {:.4f} times the true values. Rounding to nearest has no such bias: look for "
        "a conversion that truncates, or a wrong constant such as 128 for 127.",
        *gain);
}

std::string outcomeOfCase(const CheckCase& failed) {
    const CallReport& call = failed.run.call;
    if (call.outcome != CallOutcome::Returned) {
        return fmt::format("the kernel {}", call.finding);
    }
    return fmt::format("{}{}{}", failed.run.verdict.summary(), call.finding.empty() ? "" : "; the kernel ",
                       call.finding);
}

}  // namespace

CheckReport checkKernel(const UserKernel& kernel, Progress* progress) {
    const std::vector<CheckRecipe> sweep = checkSweep(*kernel.format);
    if (progress != nullptr) {
        progress->begin(std::ssize(sweep));
    }
    CheckReport report;
    for (const CheckRecipe& recipe : sweep) {
        CheckCase tried = runCheckCase(recipe, kernel, progress);
        ++report.casesRun;
        if (!tried.run.passed()) {
            CheckFailure& failure =
                report.failure.emplace(CheckFailure{tried, shrinkCheckCase(recipe, tried, kernel, progress)});
            failure.diagnosis.verdict = tried.run.verdict;
            if (tried.run.call.outcome == CallOutcome::Returned) {
                Progress inner(progress);
                // In the kernel's order, which settles a tie between the two order faults.
                tried.truth.weight = tried.truth.weight.prepack(kernel.order);
                failure.diagnosis = diagnose(tried.truth, tried.run.output.floats(), {.progress = &inner});
                failure.found.run.verdict = failure.diagnosis.verdict;
                failure.recovered = recoverWeight(kernel, tried.truth.weight, &inner);
            }
            break;
        }
        report.arithmetic = std::max(report.arithmetic, tried.run.verdict.arithmetic);
        // Constant activations and outliers have a bias of their own when they are rounded.
        constexpr std::int64_t kCellsForGain = 10'000;
        if (recipe.data == CheckData::Mixed && tried.truth.cellCount() >= kCellsForGain) {
            report.gain = gainOf(tried);
        }
        if (progress != nullptr) {
            progress->advance();
        }
    }
    return report;
}

std::string CheckReport::text() const {
    if (!failure) {
        return fmt::format("All {} cases agree with ground truth within {} rounding.{}", casesRun, nameOf(arithmetic),
                           remarkOnGain(gain));
    }
    std::vector<std::string> paragraphs{fmt::format("Case {} fails: {}\n  {}\nSmallest failing case: {}\n  {}",
                                                    casesRun, failure->found.description, outcomeOfCase(failure->found),
                                                    failure->smallest.description, outcomeOfCase(failure->smallest))};
    if (failure->found.run.call.outcome == CallOutcome::Returned) {
        paragraphs.push_back(failure->diagnosis.text());
    }
    // A fault in placing outputs misplaces the recovered weights too, which would only mislead.
    const bool isAboutWeights = std::ranges::none_of(
        failure->diagnosis.causes, [](const Fault* cause) { return cause->group == FaultGroup::LoopsAndOutputs; });
    if (failure->recovered && isAboutWeights) {
        paragraphs.push_back(fmt::format("One-hot activations show the weight that it used. {}",
                                         fmt::join(failure->recovered->findings, " ")));
        const bool looksMisread = std::ranges::any_of(
            failure->recovered->reads, [](const BlockRead& read) { return read.kind != BlockRead::Kind::Right; });
        if (looksMisread && failure->smallest.truth.rows > 1 && failure->diagnosis.causes.empty()) {
            paragraphs.back() +=
                " But it fails only with several activation rows, and a wrong stride in x or y would show here as "
                "wrong weights too.";
        }
    }
    if (!failure->smallest.run.call.printed.empty()) {
        paragraphs.push_back(fmt::format("On the smallest case it printed:\n{}", failure->smallest.run.call.printed));
    }
    return fmt::format("{}{}", fmt::join(paragraphs, "\n\n"), remarkOnGain(gain));
}

}  // namespace quantlens
