#pragma once

#include <QDateTime>
#include <QObject>
#include <QTimer>

#include <memory>
#include <optional>

#include "app/workspace/run_record.h"
#include "core/analysis/kernel_check.h"

namespace quantlens {

class Workspace;

/// The kernel that the user has loaded. It is checked when it is loaded and whenever its library is rebuilt. A failing
/// case becomes a run, and a kernel that passes is run on a weight of its format.
class KernelSession : public QObject {
    Q_OBJECT

public:
    explicit KernelSession(Workspace& workspace);

    /// If the library does not load or lacks the symbol, the kernel that was loaded before stays.
    void load(const UserKernel& kernel);
    void checkAgain();
    void unload();

    [[nodiscard]] const std::optional<UserKernel>& kernel() const { return kernel_; }
    /// Of the latest check. Null without a kernel.
    [[nodiscard]] const CheckReport* report() const { return report_.get(); }
    /// Whether that check is what made this run.
    [[nodiscard]] bool isOfCheck(const RunRecord& record) const { return record.number == failingRun_; }

    /// Whether the run is of the library as that check found it, and not of an earlier build or another kernel.
    [[nodiscard]] bool isCheckedIn(const RunRecord& record) const;
    /// Whether there is a kernel, and it takes the selected weight.
    [[nodiscard]] bool fitsWeight() const;

signals:
    void changed();
    void checked();

private:
    /// When the library was last written, and its size.
    using Stamp = std::pair<QDateTime, qint64>;

    static Stamp stampOf(const UserKernel& kernel);
    void adopt(const UserKernel& kernel, CheckReport report);
    void useKernel(const std::optional<UserKernel>& kernel);
    void selectFittingWeight();
    void lookForRebuild();

    Workspace& workspace_;
    std::optional<UserKernel> kernel_;
    std::shared_ptr<const CheckReport> report_;
    int failingRun_ = 0;
    int lastRunBeforeCheck_ = 0;
    /// Whether the run bar had the kernel on the last weight that it fitted.
    bool chosen_ = false;
    Stamp checked_;
    Stamp lastSeen_;
    QTimer rebuildTimer_;
};

}  // namespace quantlens
