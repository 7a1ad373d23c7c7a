#include "app/workspace/run_record.h"

#include <fmt/format.h>

#include <tuple>

#include "core/io/arrays.h"

namespace quantlens {
namespace {

/// About a second of a naive kernel. Recovery multiplies by the identity, and nobody asked to wait for it.
constexpr double kMaxRecoveryMultiplications = 1e9;

void diagnoseInto(RunRecord& record, Progress& progress) {
    record.diagnosis = diagnose(*record.truth, record.run.output.floats(), {.progress = &progress});
    record.run.verdict = record.diagnosis->verdict;
}

bool isQuickToRecover(const TensorView& weight) {
    const std::int64_t weights = weight.shape().elementCount();
    return weights <= kMaxRecoveredWeights && weight.columns() <= kMaxRecoveredInputs &&
           static_cast<double>(weights * weight.columns()) <= kMaxRecoveryMultiplications;
}

}  // namespace

bool sameActivation(const ActivationSpec& first, const ActivationSpec& second) {
    const auto numbers = [](const ActivationSpec& spec) {
        return std::tie(spec.kind, spec.rank, spec.rows, spec.batch, spec.seed, spec.hotIndex, spec.strided);
    };
    return numbers(first) == numbers(second) && first.given.shape() == second.given.shape() &&
           first.given.storage().bytes().isSameAs(second.given.storage().bytes());
}

ActivationSpec activationFromFile(const std::filesystem::path& path, const std::optional<Shape>& rawShape) {
    return readActivation(std::filesystem::absolute(path), rawShape);
}

void Operands::complete(Progress& progress) {
    weight->document.model.throwIfChanged();
    if (!truth) {
        const TensorView x = makeActivation(activation, weight->view.shape());
        truth = std::make_shared<const GroundTruth>(computeGroundTruth(x, weight->view, {.progress = &progress}));
    }
}

std::string RunRecord::outcome() const {
    return run.call.outcome == CallOutcome::Returned ? run.verdict.summary() : run.call.finding;
}

std::string RunRecord::activationText() const {
    const std::string file = std::filesystem::path(activation.path).filename().string();
    return fmt::format("{} {}{}{}", file.empty() ? nameOf(activation.kind) : file, truth->x.shape().toString(),
                       activation.kind == ActivationKind::Gaussian ? fmt::format(", seed {}", activation.seed) : "",
                       activation.strided ? ", strided" : "");
}

RunRecord recordRun(const Operands& operands, const RunSettings& settings, Progress& progress) {
    RunRecord record{operands, runMatmul(*operands.truth, settings, &progress)};
    if (settings.userKernel && record.run.call.outcome == CallOutcome::Returned) {
        diagnoseInto(record, progress);
        if (!record.run.passed() && isQuickToRecover(operands.weight->view)) {
            if (auto recovered = recoverWeight(*settings.userKernel, operands.weight->view, &progress)) {
                record.recovered = std::make_shared<const RecoveredWeight>(std::move(*recovered));
            }
        }
    }
    operands.weight->document.model.throwIfChanged();
    return record;
}

RunRecord recordOutput(const Operands& operands, const TensorView& output, const std::filesystem::path& path,
                       Progress& progress) {
    RunRecord record{operands, runOfOutput(*operands.truth, output, path.filename().string())};
    record.outputPath = path.empty() ? path : std::filesystem::absolute(path);
    diagnoseInto(record, progress);
    operands.weight->document.model.throwIfChanged();
    return record;
}

}  // namespace quantlens
