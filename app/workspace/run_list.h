#pragma once

#include <QObject>

#include <functional>
#include <span>
#include <vector>

#include "app/workspace/run_record.h"

namespace quantlens {

/// The runs that are kept, oldest first.
class RunList : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t kMaxRuns = 200;
    static constexpr std::int64_t kMaxBytes = std::int64_t{512} << 20;

    /// Numbers the run. Past either limit the oldest runs go, except the new one and those in `spared`.
    RunPtr add(RunRecord record, std::span<const RunPtr> spared = {});
    void removeIf(const std::function<bool(const RunRecord&)>& unwanted);

    [[nodiscard]] const std::vector<RunPtr>& all() const { return runs_; }
    [[nodiscard]] int lastNumber() const { return lastNumber_; }
    /// Null if it is not kept.
    [[nodiscard]] RunPtr numbered(int number) const;
    /// What the runs keep on the heap, with what they share counted once.
    [[nodiscard]] std::int64_t bytes() const;

signals:
    void added(const quantlens::RunPtr& run);
    void removed(const quantlens::RunPtr& run);

private:
    std::vector<RunPtr> runs_;
    int lastNumber_ = 0;
};

}  // namespace quantlens
