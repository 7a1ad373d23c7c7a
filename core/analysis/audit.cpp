#include "core/analysis/audit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/activation.h"
#include "core/analysis/audit_findings.h"
#include "core/support/arithmetic.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// Ground truth takes some tens of bytes for each output and each input, so these bound the audit's memory.
constexpr std::int64_t kAuditedCellsAtOnce = 1 << 19;
constexpr std::int64_t kLongestAuditedRow = 1 << 20;

/// Adds the runs of all of the tensor to the row. Returns why its ground truth is not finite, or nothing.
std::string multiplyInParts(const TensorView& tensor, const AuditOptions& options, Progress& progress, AuditRow& row) {
    const TensorView weight = tensor.reshape({tensor.rows(), tensor.columns()});
    const TensorView x = makeActivation({.rows = options.rows, .seed = options.seed}, weight.shape());
    const std::int64_t rowsAtOnce = roundUp(ceilDiv(kAuditedCellsAtOnce, options.rows), kTileRows);
    std::string nonFinite;
    for (std::int64_t first = 0; first < weight.rows(); first += rowsAtOnce) {
        const TensorView part = weight.narrow(0, first, std::min(rowsAtOnce, weight.rows() - first));
        const GroundTruth truth = computeGroundTruth(x, part, {options.settings.threads, &progress});
        const Run run = runMatmul(truth, options.settings, &progress);
        row.kernel = run.name;
        row.fallback = run.trace.fallback ? run.trace.fallback->reason : "";
        row.seconds += run.seconds;
        row.diverged += run.verdict.diverged;
        row.relativeRmsError = std::fmax(row.relativeRmsError, run.verdict.relativeRmsError);
        if (truth.nonFinite && nonFinite.empty()) {
            nonFinite = truth.nonFinite->description;
            nonFinite += first > 0 ? fmt::format(", counting from row {}", first) : "";
        }
    }
    return nonFinite;
}

/// The row comes with the findings about its place in the file.
void auditTensor(const Model& model, const AuditOptions& options, Progress& progress, AuditRow& row) {
    const TensorInfo& info = row.tensor;
    const auto settle = [&](AuditStatus status, std::string finding) {
        row.status = row.findings.empty() ? status : AuditStatus::Unhealthy;
        if (!finding.empty()) {
            row.findings.insert(row.findings.begin(), std::move(finding));
        }
    };
    if (!info.problem.empty()) {
        settle(info.isDamaged() ? AuditStatus::Unhealthy : AuditStatus::Unchecked, info.problem);
        return;
    }
    if (info.shape.elementCount() == 0) {
        settle(AuditStatus::Unchecked, "has no weights");
        return;
    }
    const TensorView tensor = model.view(TensorRef{row.index});
    const BlockGrid matrixGrid{tensor.rows() / matrixCount(info.shape), tensor.storage().grid().blocksPerRow};
    row.showsOrderFaults = info.format->isPacked() && !matrixGrid.ordersCoincide();
    if (tensor.columns() > kLongestAuditedRow) {
        locateBadBlocks(tensor, progress, row);
        settle(AuditStatus::Unchecked,
               fmt::format("is not multiplied, as its rows pass {} weights", grouped(kLongestAuditedRow)));
        return;
    }
    const std::string nonFinite = multiplyInParts(tensor, options, progress, row);
    // A bad scale spoils its row of the product, so a tensor with a finite product needs no second pass.
    if (!nonFinite.empty() || hidesNanScales(*info.format)) {
        locateBadBlocks(tensor, progress, row);
    }
    if (!nonFinite.empty() && row.badBlockCount == 0) {
        row.findings.push_back("has a product that is not finite: " + nonFinite);
    }
    if (row.diverged > 0) {
        settle(AuditStatus::Diverges, "diverges from ground truth in " + counted(row.diverged, "cell"));
    } else {
        settle(AuditStatus::Agrees, {});
    }
}

}  // namespace

std::string AuditRow::summary() const {
    return fmt::to_string(fmt::join(findings, "; "));
}

std::int64_t Audit::count(AuditStatus status) const {
    return std::ranges::count(rows, status, &AuditRow::status);
}

bool Audit::passed() const {
    return problems.empty() && count(AuditStatus::Unhealthy) == 0 && count(AuditStatus::Diverges) == 0;
}

std::string Audit::summary() const {
    std::string text = fmt::format("{}: {} agree", counted(rows.size(), "tensor"), grouped(count(AuditStatus::Agrees)));
    for (const auto& [status, name] : kAuditStatuses) {
        if (status != AuditStatus::Agrees && count(status) > 0) {
            text += fmt::format(", {} {}", grouped(count(status)), status == AuditStatus::Diverges ? "diverge" : name);
        }
    }
    if (const auto slow = std::ranges::count_if(rows, [](const AuditRow& row) { return !row.fallback.empty(); });
        slow > 0) {
        text += fmt::format("; {} fell back to the reference kernel", grouped(slow));
    }
    return problems.empty() ? text : text + "; the model is incomplete";
}

Audit auditModel(const Model& model, const AuditOptions& options, Progress* progress) {
    const auto stepsOf = [](const TensorInfo& tensor) { return 1 + (tensor.problem.empty() ? tensor.bytes : 0); };
    Progress unwatched;
    Progress& overall = progress != nullptr ? *progress : unwatched;
    std::int64_t steps = 0;
    for (const TensorInfo& tensor : model.tensors()) {
        steps += stepsOf(tensor);
    }
    overall.begin(steps);

    Audit audit{model.name(), {model.problems().begin(), model.problems().end()}};
    std::vector<std::vector<std::string>> layout = fileLayoutFindings(model);
    audit.rows.reserve(layout.size());
    for (std::size_t index = 0; index < layout.size(); ++index) {
        overall.throwIfCancelled();
        AuditRow row{.index = index, .tensor = model.tensors()[index], .findings = std::move(layout[index])};
        Progress inner(&overall);
        auditTensor(model, options, inner, row);
        model.files()[row.tensor.file].bytes.throwIfChanged();
        overall.advance(stepsOf(row.tensor));
        if (options.onRow) {
            options.onRow(row);
        }
        audit.rows.push_back(std::move(row));
    }
    model.throwIfChanged();
    return audit;
}

}  // namespace quantlens
