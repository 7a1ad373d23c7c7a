#pragma once

#include "core/analysis/cell_history.h"
#include "core/analysis/run.h"
#include "widgets/base/view.h"

class QLabel;
class QTableView;

namespace quantlens {

class HistoryModel;

/// How one output came about: each block's share, the running sum, and what a replayed fault read in its place.
class HistoryView : public View {
    Q_OBJECT

public:
    explicit HistoryView(QWidget* parent = nullptr);

    /// With a split, the cell's error is shown as the adapter's part and the kernel's. It keeps only the history.
    void setHistory(CellHistory history, const GroundTruth& truth, const Run& run, const ErrorSplit* split = nullptr);
    void clear();
    /// Emits no signal.
    void setSelectedBlock(std::optional<BlockIndex> block);

    /// The lines above the table.
    [[nodiscard]] QString summary() const;
    [[nodiscard]] QTableView& table() const { return *table_; }
    [[nodiscard]] bool isEmpty() const override;
    [[nodiscard]] QSize sizeHint() const override { return {300, 240}; }

signals:
    void stepSelected(quantlens::BlockIndex block, std::optional<quantlens::BlockIndex> readInstead);

private:
    QWidget* content_;
    QLabel* heading_;
    QLabel* summary_;
    QTableView* table_;
    HistoryModel* model_;
    bool selecting_ = false;
};

}  // namespace quantlens
