#pragma once

#include "core/analysis/audit.h"
#include "widgets/models/table_model.h"

namespace quantlens {

/// An audit's rows, which may arrive a few at a time.
class AuditModel : public TableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        TensorColumn,
        StatusColumn,
        FormatColumn,
        ShapeColumn,
        KernelColumn,
        TimeColumn,
        ErrorColumn,
        OrderColumn,
        FindingsColumn
    };

    explicit AuditModel(QObject* parent = nullptr);

    void append(std::span<const AuditRow> rows);
    void clear();
    [[nodiscard]] const AuditRow& rowAt(int row) const { return rows_[row]; }

private:
    [[nodiscard]] int size() const override { return static_cast<int>(rows_.size()); }
    [[nodiscard]] TableCell cell(int row, int column) const override;

    std::vector<AuditRow> rows_;
};

}  // namespace quantlens
