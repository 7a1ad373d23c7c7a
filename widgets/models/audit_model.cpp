#include "widgets/models/audit_model.h"

#include <cmath>

#include "core/support/text.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

TableCell statusCellOf(AuditStatus status) {
    const QString name = toQString(nameOf(status));
    const int rank = static_cast<int>(status);
    if (status == AuditStatus::Agrees) {
        return {"✓ " + name, rank, TableCell::Tone::Good};
    }
    return status == AuditStatus::Unchecked ? TableCell{"? " + name, rank, TableCell::Tone::Warning}
                                            : TableCell{"✗ " + name, rank, TableCell::Tone::Bad};
}

}  // namespace

AuditModel::AuditModel(QObject* parent)
    : TableModel(
          {{tr("Tensor"), tr("Sorts in the order of the file.")},
           {tr("Status"), tr("Unhealthy means bad bytes in the file, and diverges a wrong result from the kernel.")},
           {tr("Format"), tr("How the tensor's values are stored.")},
           {tr("Shape"), tr("Outermost first. Sorts by the number of values."), false, true},
           {tr("Kernel"), tr("The kernel that serves it. ⚠ marks the slow reference kernel."), false, true},
           {tr("Time"), tr("Of one matmul."), true},
           {tr("Error"), tr("The RMS of the errors, relative to the RMS of ground truth."), true},
           {tr("Order test"), tr("Whether a block-order fault could show in this shape. With one row, one block "
                                 "a row or no blocks, both orders are the same bytes.")},
           {tr("Findings"), tr("What is wrong with the tensor or its result.")}},
          parent) {}

void AuditModel::append(std::span<const AuditRow> rows) {
    if (!rows.empty()) {
        beginInsertRows({}, size(), size() + static_cast<int>(rows.size()) - 1);
        rows_.insert(rows_.end(), rows.begin(), rows.end());
        endInsertRows();
    }
}

void AuditModel::clear() {
    beginResetModel();
    rows_.clear();
    endResetModel();
}

TableCell AuditModel::cell(int row, int column) const {
    using enum TableCell::Tone;
    const AuditRow& audited = rows_[row];
    const bool ran = !audited.kernel.empty();
    switch (column) {
        case TensorColumn:
            return {toQString(printable(audited.tensor.name)), static_cast<qulonglong>(audited.index)};
        case StatusColumn:
            return statusCellOf(audited.status);
        case FormatColumn:
            return {toQString(printable(audited.tensor.typeName))};
        case ShapeColumn:
            return {toQString(audited.tensor.shape.toString()),
                    static_cast<qlonglong>(audited.tensor.shape.elementCount())};
        case KernelColumn:
            return audited.fallback.empty()
                       ? TableCell{toQString(audited.kernel)}
                       : TableCell{"⚠ " + toQString(audited.kernel), {}, Warning, toQString(audited.fallback)};
        case TimeColumn:
            return {ran ? timeText(audited.seconds * 1000) : QString(), audited.seconds};
        case ErrorColumn:
            return std::isnan(audited.relativeRmsError)
                       ? TableCell{{}, -1.0}
                       : TableCell{numberText(audited.relativeRmsError, 2), audited.relativeRmsError};
        case OrderColumn:
            return audited.showsOrderFaults ? TableCell{tr("yes")} : TableCell{tr("no"), {}, Muted};
        default:
            return {toQString(printable(audited.summary()))};
    }
}

}  // namespace quantlens
