#pragma once

#include <QTabWidget>

#include <array>

#include "app/workspace/panel.h"
#include "app/workspace/run_record.h"

class QMenu;

namespace quantlens {

class MenuBox;
class Plot;
class QuantizationErrorMap;
class RunPane;
class Workspace;

/// What came of the selected run, and of the one beside it: the divergence map, the plots, the times of all kernels,
/// and the error of a quantization.
class ResultTabs : public QTabWidget {
    Q_OBJECT

public:
    explicit ResultTabs(Workspace& workspace);

    /// Null for a panel that is not one of the tabs.
    [[nodiscard]] QWidget* tabOf(Panel panel) const;

signals:
    /// By the user, in a map.
    void cellPicked();

private:
    using PanePair = std::array<RunPane*, 2>;

    void addPair(const PanePair& panes, const QString& title, const QString& definition);
    void listRuns(QMenu& menu);
    void showRuns();
    void showCell();
    void showTimes();
    void showQuantization();
    [[nodiscard]] std::array<RunPtr, 2> shownRuns() const;
    /// The map that shows a run, or null.
    [[nodiscard]] RunPane* paneOf(const RunPtr& record) const;

    Workspace& workspace_;
    PanePair maps_;
    PanePair plots_;
    Plot* times_;
    QuantizationErrorMap* quantization_;
    MenuBox* beside_;
};

}  // namespace quantlens
