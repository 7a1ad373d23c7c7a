#pragma once

#include "core/analysis/run.h"
#include "widgets/models/table_model.h"

namespace quantlens {

/// The runs so far, oldest first. It keeps what it shows of each, and no output.
class RunModel : public TableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        NumberColumn,
        KernelColumn,
        VerdictColumn,
        TimeColumn,
        BandwidthColumn,
        RateColumn,
        ErrorColumn,
        AdaptersColumn,
        InputColumn
    };

    explicit RunModel(QObject* parent = nullptr);

    /// `id` is the caller's number for the run, and is shown. `tensor` names the weight. A known id is replaced.
    void add(int id, const QString& tensor, const Run& run);
    void remove(int id);
    void clear();

    [[nodiscard]] int idAt(int row) const { return rows_[row].front().sortKey.toInt(); }
    /// −1 if it is not there.
    [[nodiscard]] int rowOf(int id) const;

private:
    [[nodiscard]] int size() const override { return static_cast<int>(rows_.size()); }
    [[nodiscard]] TableCell cell(int row, int column) const override { return rows_[row][column]; }

    std::vector<std::vector<TableCell>> rows_;
};

/// A few words with no sign, such as "agrees", "12 cells diverge" or "crashed".
QString verdictText(const Run& run);

}  // namespace quantlens
