#pragma once

#include <span>
#include <vector>

#include "core/analysis/benchmark.h"
#include "widgets/models/table_model.h"
#include "widgets/plots/charts.h"

namespace quantlens {

/// A benchmark's results for one format and shape, as a table and as the lines of its two plots.
class BenchmarkResults : public TableModel {
    Q_OBJECT

public:
    explicit BenchmarkResults(QObject* parent);

    /// Where the dispatcher chooses, the kernel changes with the rows, so a line is a precision and not a kernel.
    void reset(bool dispatcherChooses);
    void append(std::span<const BenchmarkResult> results);

    [[nodiscard]] std::vector<PlotSeries> timeAgainstRows() const;
    /// GFLOP/s against operations per byte of the weight, under the limits that were measured with them.
    [[nodiscard]] std::vector<PlotSeries> roofline() const;

private:
    enum Column : std::uint8_t {
        RowsColumn,
        PrecisionColumn,
        KernelColumn,
        TimeColumn,
        SpreadColumn,
        BandwidthColumn,
        ArithmeticColumn,
        ErrorColumn,
        LimitColumn
    };

    [[nodiscard]] int size() const override { return static_cast<int>(results_.size()); }
    [[nodiscard]] TableCell cell(int row, int column) const override;
    [[nodiscard]] std::vector<PlotSeries> seriesOf(QPointF (*point)(const BenchmarkResult&)) const;
    [[nodiscard]] QString seriesName(const BenchmarkResult& result) const;

    std::vector<BenchmarkResult> results_;
    bool dispatcherChooses_ = true;
};

}  // namespace quantlens
