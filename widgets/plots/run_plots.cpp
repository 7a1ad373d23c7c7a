#include "widgets/plots/run_plots.h"

#include <QtConcurrent/QtConcurrentRun>

#include <algorithm>
#include <cmath>

#include "widgets/base/drawing_threads.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

constexpr std::int64_t kMostScatterPoints = 1200;
/// Up to this size the last run's plot stays until the next is ready, which spares a flicker.
constexpr std::int64_t kMostCellsInABlink = 1'000'000;
constexpr double kFirstBinExponent = -4;
constexpr double kBinExponentStep = 0.25;
constexpr int kHistogramBins = 48;

}  // namespace

struct CellStatistics {
    std::vector<QPointF> agreeing;
    std::vector<QPointF> diverged;
    std::vector<double> counts = std::vector<double>(kHistogramBins);
    std::int64_t cells = 0;
    std::int64_t notFinite = 0;
};

namespace {

/// Agreeing and diverged cells are thinned apart, so that one wrong cell in a million is still plotted.
std::shared_ptr<CellStatistics> gatherStatistics(const GroundTruth& truth, std::span<const float> output,
                                                 const Verdict& verdict, const Progress& progress) {
    auto statistics = std::make_shared<CellStatistics>();
    statistics->cells = std::ssize(output);
    const std::span<const float> tolerances = truth.tolerances(verdict.arithmetic);
    const std::array totals{verdict.cells - verdict.diverged, verdict.diverged};
    std::array<std::int64_t, 2> credit{totals};
    for (std::int64_t index = 0; index < std::ssize(output) && !progress.cancelled(); ++index) {
        if (!std::isfinite(output[index]) || !std::isfinite(truth.values[index])) {
            ++statistics->notFinite;
            continue;
        }
        const float ratio = errorRatio(truth.values[index], tolerances[index], output[index]);
        const double bin = std::ceil((std::log10(ratio) - kFirstBinExponent) / kBinExponentStep) - 1;
        ++statistics->counts[static_cast<int>(std::clamp(bin, 0.0, kHistogramBins - 1.0))];
        const int kind = ratio > 1 ? 1 : 0;
        credit[kind] += kMostScatterPoints;
        if (credit[kind] >= totals[kind] || index == truth.indexOf(verdict.worst)) {
            credit[kind] -= totals[kind];
            (ratio > 1 ? statistics->diverged : statistics->agreeing).emplace_back(truth.values[index], output[index]);
        }
    }
    return statistics;
}

}  // namespace

RunPlot::RunPlot(Kind kind, QWidget* parent)
    : Plot(kind == Kind::ErrorHistogram ? tr("Error histogram") : tr("Truth against kernel"),
           kind == Kind::ErrorHistogram ? tr("Run a matmul to see how its errors are spread.")
                                        : tr("Run a matmul to plot its outputs against ground truth."),
           parent),
      kind_(kind) {}

RunPlot::~RunPlot() {
    progress_->cancel();
}

void RunPlot::setRun(std::shared_ptr<const GroundTruth> truth, const Run& run) {
    job_.reset();
    std::exchange(progress_, std::make_shared<Progress>())->cancel();
    if (!truth || std::ssize(run.output.floats()) != truth->cellCount()) {
        clear();
        return;
    }
    if (truth->cellCount() > kMostCellsInABlink) {
        clear();
    }
    job_ = std::make_unique<QFutureWatcher<std::shared_ptr<CellStatistics>>>();
    connect(job_.get(), &QFutureWatcherBase::finished, this, &RunPlot::showStatistics);
    job_->setFuture(QtConcurrent::run(
        drawingThreads(), [progress = progress_, kept = std::move(truth), output = run.output, verdict = run.verdict] {
            return gatherStatistics(*kept, output.floats(), verdict, *progress);
        }));
}

void RunPlot::finishDrawing() {
    if (job_ && job_->disconnect(this)) {
        showStatistics();
    }
    Plot::finishDrawing();
}

void RunPlot::showStatistics() {
    job_->disconnect(this);
    const CellStatistics& statistics = *job_->result();
    QStringList notes;
    const std::int64_t plotted = std::ssize(statistics.agreeing) + std::ssize(statistics.diverged);
    if (kind_ == Kind::TruthAgainstKernel && plotted < statistics.cells - statistics.notFinite) {
        notes << tr("%1 of %2\ncells drawn").arg(countText(plotted), countText(statistics.cells));
    }
    if (statistics.notFinite > 0) {
        notes << tr("%1 NaN or Inf left out").arg(countText(statistics.notFinite));
    }
    if (kind_ == Kind::TruthAgainstKernel) {
        setChart(scatterChart(statistics.agreeing, statistics.diverged, notes.join('\n')));
    } else {
        setChart(errorHistogram(statistics.counts, kFirstBinExponent, kBinExponentStep, notes.join('\n')));
    }
}

}  // namespace quantlens
