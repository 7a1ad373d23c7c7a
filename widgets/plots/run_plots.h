#pragma once

#include <QFutureWatcher>

#include <memory>

#include "core/analysis/run.h"
#include "widgets/plots/plot.h"

namespace quantlens {

struct CellStatistics;

/// A plot of a run's cells, which are gone through on another thread.
class RunPlot : public Plot {
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { TruthAgainstKernel, ErrorHistogram };

    explicit RunPlot(Kind kind, QWidget* parent = nullptr);
    ~RunPlot() override;

    /// A null truth empties the plot.
    void setRun(std::shared_ptr<const GroundTruth> truth, const Run& run);
    void finishDrawing() override;

private:
    void showStatistics();

    Kind kind_;
    std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    std::unique_ptr<QFutureWatcher<std::shared_ptr<CellStatistics>>> job_;
};

}  // namespace quantlens
