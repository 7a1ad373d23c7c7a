#include "widgets/models/run_model.h"

#include <cmath>

#include "core/support/text.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

TableCell kernelCellOf(const Run& run) {
    const QString name = toQString(printable(run.name));
    if (!run.settings.faults.empty()) {
        return {name + " + " + toQString(idsOf(run.settings.faults, " + ")), {}, TableCell::Tone::Warning};
    }
    if (const std::optional<Fallback>& fallback = run.trace.fallback) {
        return {"⚠ " + name, name, TableCell::Tone::Warning, toQString(fallback->reason)};
    }
    return {name};
}

TableCell adaptersCellOf(const Trace& trace) {
    QStringList events;
    for (const AdapterEvent& event : trace.adapters()) {
        events << toQString(nameOf(event.kind)) + " (" + bytesText(event.bytes) + ")";
    }
    return events.isEmpty() ? TableCell{"none", {}, TableCell::Tone::Muted} : TableCell{events.join(", ")};
}

}  // namespace

QString verdictText(const Run& run) {
    if (run.call.outcome != CallOutcome::Returned) {
        return toQString(nameOf(run.call.outcome));
    }
    if (run.verdict.diverged > 0) {
        return countText(run.verdict.diverged) + (run.verdict.diverged == 1 ? " cell diverges" : " cells diverge");
    }
    return run.verdict.agrees() ? "agrees" : "truth is not finite";
}

RunModel::RunModel(QObject* parent)
    : TableModel({{"#", tr("The run's number."), true},
                  {tr("Kernel"), tr("The kernel that ran, and any injected fault. ⚠ marks a fallback.")},
                  {tr("Verdict"), tr("A cell diverges when it is further from ground truth than rounding explains.")},
                  {tr("Time"), tr("Of the call with its adapters. A prepack at load does not count."), true},
                  {tr("GB/s"), tr("Bytes of the operands, over the time."), true},
                  {tr("GFLOP/s"), tr("Two operations for each weight and activation row, over the time."), true},
                  {tr("Error"), tr("The RMS of the errors, relative to the RMS of ground truth."), true},
                  {tr("Adapters"), tr("Copies that the dispatcher made so that the kernel could take the operands."),
                   false, true},
                  {tr("Operands"), tr("The activation's shape, and the weight."), false, true}},
                 parent) {}

void RunModel::add(int id, const QString& tensor, const Run& run) {
    const auto timed = [&run](const QString& text, double value) {
        return run.seconds > 0 ? TableCell{text, value} : TableCell{"–", 0.0, TableCell::Tone::Muted};
    };
    const double error = run.verdict.relativeRmsError;
    std::vector<TableCell> cells{
        {QString::number(id), id},
        kernelCellOf(run),
        {(run.passed() ? "✓ " : "✗ ") + verdictText(run),
         run.passed() ? -1LL : static_cast<qlonglong>(run.verdict.diverged),
         run.passed() ? TableCell::Tone::Good : TableCell::Tone::Bad,
         toQString(printable(run.call.finding.empty() ? run.verdict.summary() : run.call.finding))},
        timed(timeText(run.seconds * 1000), run.seconds),
        timed(QString::number(run.gigabytesPerSecond, 'f', run.gigabytesPerSecond < 1 ? 2 : 1), run.gigabytesPerSecond),
        timed(QString::number(run.gigaflops, 'f', run.gigaflops < 1 ? 2 : 1), run.gigaflops),
        {numberText(error, 2), std::isnan(error) ? HUGE_VAL : error},
        adaptersCellOf(run.trace),
        {toQString(run.trace.activation.toString()) + " × " + tensor}};
    if (const int row = rowOf(id); row >= 0) {
        rows_[row] = std::move(cells);
        emit dataChanged(index(row, NumberColumn), index(row, InputColumn));
        return;
    }
    beginInsertRows({}, size(), size());
    rows_.push_back(std::move(cells));
    endInsertRows();
}

void RunModel::remove(int id) {
    if (const int row = rowOf(id); row >= 0) {
        beginRemoveRows({}, row, row);
        rows_.erase(rows_.begin() + row);
        endRemoveRows();
    }
}

void RunModel::clear() {
    beginResetModel();
    rows_.clear();
    endResetModel();
}

int RunModel::rowOf(int id) const {
    for (int row = 0; row < size(); ++row) {
        if (idAt(row) == id) {
            return row;
        }
    }
    return -1;
}

}  // namespace quantlens
