#pragma once

#include <QObject>

#include <memory>
#include <optional>
#include <vector>

#include "app/workspace/run_record.h"
#include "core/analysis/cell_history.h"

namespace quantlens {

class Workspace;

/// What takes further work to know about the selected run: its diagnosis, the split of its rounding error, the
/// history of the selected cell and each block's share of the error. It follows the selection in the background, and
/// each member is empty until its work is done.
class Insight : public QObject {
    Q_OBJECT

public:
    explicit Insight(Workspace& workspace);

    /// Empty too for a built-in kernel that agrees.
    [[nodiscard]] const std::optional<Diagnosis>& diagnosis() const { return findings_.diagnosis; }
    [[nodiscard]] const std::optional<ErrorSplit>& errorSplit() const { return findings_.split; }
    /// The faults that were injected, or else those that the diagnosis names.
    [[nodiscard]] FaultSet faults() const;
    [[nodiscard]] const std::optional<CellHistory>& history() const { return history_; }

    /// Shares cost two passes over the weight, so they are worked out only while a view shows them.
    void setErrorSharesWanted(bool wanted);
    /// As `blockErrorShares` gives them, for the selected cell's activation row. Null where no fault is known.
    [[nodiscard]] const std::shared_ptr<const std::vector<float>>& errorShares() const { return shares_; }

signals:
    void findingsChanged();
    void historyChanged();
    void errorSharesChanged();

private:
    struct Findings {
        std::optional<Diagnosis> diagnosis;
        std::optional<ErrorSplit> split;
    };

    void followRun();
    void followCell();
    void traceCell();
    void shareErrors();

    Workspace& workspace_;
    RunPtr run_;
    std::optional<Cell> cell_;
    Findings findings_;
    std::optional<CellHistory> history_;
    std::shared_ptr<const std::vector<float>> shares_;
    bool sharesWanted_ = false;
};

}  // namespace quantlens
