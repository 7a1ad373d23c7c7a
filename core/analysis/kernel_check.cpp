#include "core/analysis/kernel_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/analysis/check_cases.h"
#include "core/analysis/command_line.h"
#include "core/io/arrays.h"
#include "core/io/gguf_writer.h"
#include "core/support/text.h"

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
        impatient.timeLimit = kernel.timeLimit / 10;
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
            for (std::int64_t size = 1; size < recipe.*axis; ++size) {
                CheckRecipe smaller = recipe;
                smaller.*axis = size;
                shrank = adoptIfItFails(smaller) || shrank;
            }
        }
    }
    smallest.run.settings.userKernel = kernel;
    return smallest;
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
        if (progress != nullptr) {
            progress->advance();
        }
    }
    return report;
}

std::string CheckReport::text() const {
    if (!failure) {
        return fmt::format("All {} cases agree with ground truth within {} rounding.", casesRun, nameOf(arithmetic));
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
    }
    if (!failure->smallest.run.call.printed.empty()) {
        paragraphs.push_back(fmt::format("On the smallest case it printed:\n{}", failure->smallest.run.call.printed));
    }
    return fmt::format("{}", fmt::join(paragraphs, "\n\n"));
}

std::string exportCase(const GroundTruth& truth, const Run& run, const std::filesystem::path& folder) {
    const std::array paths{folder / "weight.gguf", folder / "x.npy", folder / "y.npy", folder / "expected.npy"};
    std::error_code failure;
    for (const std::filesystem::path& path : paths) {
        if (std::filesystem::exists(std::filesystem::symlink_status(path, failure))) {
            throw Error(fmt::format("{} exists already: export to a new folder", printable(path.string())));
        }
    }
    std::filesystem::create_directories(folder, failure);
    if (failure) {
        throw Error(fmt::format("cannot make the folder {}: {}", printable(folder.string()), failure.message()));
    }
    std::array<OutputFile, paths.size()> files{OutputFile(paths[0]), OutputFile(paths[1]), OutputFile(paths[2]),
                                               OutputFile(paths[3])};
    const WeightSource source{paths[0].string(), "weight"};
    const std::vector<float> expected(truth.values.begin(), truth.values.end());
    writeGguf(files[0], std::array{GgufTensor{source.tensor, truth.weight}});
    writeNpy(files[1], truth.x);
    writeNpy(files[2], run.output);
    writeNpy(files[3], TensorView::borrow(expected, run.output.shape()));
    truth.weight.storage().bytes().throwIfChanged();
    for (OutputFile& file : files) {
        file.commit();
    }
    const ActivationSpec activation{
        .kind = ActivationKind::Given, .strided = !truth.x.isContiguous(), .path = paths[1].string()};
    if (run.source == RunSource::Foreign) {
        return compareCommandLine(source, activation, paths[2].string());
    }
    // The file holds the weight in canonical order, whichever order it came in.
    RunSettings settings = run.settings;
    if (run.order != BlockOrder::Canonical) {
        settings.order = run.order;
    }
    return matmulCommandLine(source, activation, settings);
}

}  // namespace quantlens
