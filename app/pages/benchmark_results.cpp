#include "app/pages/benchmark_results.h"

#include <map>

#include "widgets/base/text.h"

namespace quantlens {
namespace {

double intensityOf(const BenchmarkResult& result) {
    return result.gigaflops / result.gigabytesPerSecond;
}

QString percentText(double share) {
    return QString::number(share * 100, 'f', 0) + '%';
}

}  // namespace

BenchmarkResults::BenchmarkResults(QObject* parent)
    : TableModel({{tr("Rows"), tr("Rows of the activation."), true},
                  {tr("Precision"), tr("What the calls allowed.")},
                  {tr("Kernel"), tr("The kernel that served the calls.")},
                  {tr("Time"), tr("The median of whole dispatched calls, without the prepack."), true},
                  {tr("Spread"), tr("The interquartile range of the times, as a share of the median."), true},
                  {tr("GB/s"), tr("Bytes of the weight, over the time."), true},
                  {tr("GFLOP/s"), tr("Two operations for each weight and activation row, over the time."), true},
                  {tr("Error"), tr("The relative RMS error of the worst output that was timed."), true},
                  {tr("Of the limit"), tr("How near it is to only reading the weight, or to only doing its arithmetic, "
                                          "whichever is nearer. Both limits are timed in turns with the kernels.")}},
                 parent) {}

void BenchmarkResults::reset(bool dispatcherChooses) {
    beginResetModel();
    results_.clear();
    dispatcherChooses_ = dispatcherChooses;
    endResetModel();
}

void BenchmarkResults::append(std::span<const BenchmarkResult> results) {
    if (!results.empty()) {
        beginInsertRows({}, size(), size() + static_cast<int>(results.size()) - 1);
        results_.insert(results_.end(), results.begin(), results.end());
        endInsertRows();
    }
}

TableCell BenchmarkResults::cell(int row, int column) const {
    const BenchmarkResult& result = results_[row];
    const auto rate = [](double value) { return TableCell{QString::number(value, 'f', 1), value}; };
    switch (column) {
        case RowsColumn:
            return {countText(result.rows), static_cast<qlonglong>(result.rows)};
        case PrecisionColumn:
            return {toQString(nameOf(result.precision))};
        case KernelColumn:
            return {toQString(result.kernel)};
        case TimeColumn:
            return {timeText(result.medianMs), result.medianMs};
        case SpreadColumn:
            return {percentText(result.spread), result.spread};
        case BandwidthColumn:
            return rate(result.gigabytesPerSecond);
        case ArithmeticColumn:
            return rate(result.gigaflops);
        case ErrorColumn:
            return {(result.diverged > 0 ? "✗ " : "") + numberText(result.relativeRmsError, 2), result.relativeRmsError,
                    result.diverged > 0 ? TableCell::Tone::Bad : TableCell::Tone::Plain};
        default:
            return {(result.isBandwidthBound() ? tr("%1 of bandwidth") : tr("%1 of arithmetic"))
                        .arg(percentText(result.shareOfLimit())),
                    result.shareOfLimit()};
    }
}

QString BenchmarkResults::seriesName(const BenchmarkResult& result) const {
    if (dispatcherChooses_) {
        return toQString(nameOf(result.precision));
    }
    // The format and, for our own kernels, the order are the same on every line.
    return toQString(result.kernel)
        .remove('/' + toQString(result.format->name))
        .remove('/' + toQString(nameOf(result.order)));
}

std::vector<PlotSeries> BenchmarkResults::seriesOf(QPointF (*point)(const BenchmarkResult&)) const {
    std::vector<PlotSeries> series;
    for (const BenchmarkResult& result : results_) {
        const QString name = seriesName(result);
        const auto known = std::ranges::find(series, name, &PlotSeries::name);
        (known != series.end() ? *known : series.emplace_back(PlotSeries{name})).points.push_back(point(result));
    }
    return series;
}

std::vector<PlotSeries> BenchmarkResults::timeAgainstRows() const {
    return seriesOf(
        [](const BenchmarkResult& result) { return QPointF(static_cast<double>(result.rows), result.medianMs); });
}

std::vector<PlotSeries> BenchmarkResults::roofline() const {
    std::vector<PlotSeries> series =
        seriesOf([](const BenchmarkResult& result) { return QPointF(intensityOf(result), result.gigaflops); });
    if (results_.empty()) {
        return series;
    }
    const double bandwidth = std::ranges::max(results_, {}, &BenchmarkResult::bandwidthLimit).bandwidthLimit;
    const double left = intensityOf(std::ranges::min(results_, {}, intensityOf)) / 2;
    const double right = intensityOf(std::ranges::max(results_, {}, intensityOf)) * 2;
    std::map<QString, double> peaks;
    for (const BenchmarkResult& result : results_) {
        double& peak = peaks[tr("%1 limit").arg(toQString(nameOf(result.precision)))];
        peak = std::max(peak, result.gigaflopsLimit);
    }
    for (const auto& [name, peak] : peaks) {
        if (peak > 0 && bandwidth > 0) {
            const auto roofAt = [&, top = peak](double x) { return QPointF(x, std::min(top, x * bandwidth)); };
            const double ridge = std::clamp(peak / bandwidth, left, right);
            series.push_back({name, {roofAt(left), roofAt(ridge), roofAt(right)}, PlotSeries::Style::DashedLine});
        }
    }
    return series;
}

}  // namespace quantlens
