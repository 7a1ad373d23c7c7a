#include "widgets/plots/charts.h"

#include <qcustomplot.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <span>

#include "widgets/base/text.h"
#include "widgets/base/theme.h"

namespace quantlens {
namespace {

constexpr std::array kSeriesMarkers{
    QCPScatterStyle::ssDisc,  QCPScatterStyle::ssSquare, QCPScatterStyle::ssTriangle,        QCPScatterStyle::ssDiamond,
    QCPScatterStyle::ssCross, QCPScatterStyle::ssPlus,   QCPScatterStyle::ssTriangleInverted};

constexpr std::array kSeriesDashes{Qt::DashLine, Qt::DotLine, Qt::DashDotLine};

/// Writes numbers as the rest of the window does, and on a short logarithmic axis also ticks at 2 and 5.
class PlainLogTicker : public QCPAxisTickerLog {
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return numberText(tick, 5);
    }
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        if (range.upper / range.lower > 200) {
            return QCPAxisTickerLog::createTickVector(step, range);
        }
        QVector<double> ticks;
        for (int power = qFloor(std::log10(range.lower)); power <= qCeil(std::log10(range.upper)); ++power) {
            const double decade = std::pow(10.0, power);
            ticks << decade << 2 * decade << 5 * decade;
        }
        return ticks;
    }
};

void setUpAxis(QCPAxis& axis, const PlotAxis& kind) {
    axis.setLabel(kind.title);
    if (kind.logarithmic) {
        axis.setScaleType(QCPAxis::stLogarithmic);
        axis.setTicker(QSharedPointer<PlainLogTicker>::create());
    }
    axis.ticker()->setTickCount(4);
}

/// With some air around the data. A linear axis may be made to show zero.
void fitAxis(QCPAxis& axis, bool fromZero = false) {
    axis.rescale();
    QCPRange range = axis.range();
    if (axis.scaleType() == QCPAxis::stLogarithmic) {
        axis.setRange(range.lower / 1.4, range.upper * 1.4);
        return;
    }
    if (fromZero) {
        range.expand(0);
    }
    axis.setRange(range.lower - 0.04 * range.size(), range.upper + 0.06 * range.size());
}

QCPGraph* addPlotPoints(QCustomPlot& plot, const QString& name, std::span<const QPointF> points) {
    QVector<double> xs;
    QVector<double> ys;
    const auto drawable = [](double value, const QCPAxis* axis) {
        return std::isfinite(value) && (value > 0 || axis->scaleType() == QCPAxis::stLinear);
    };
    for (const QPointF& point : points) {
        if (drawable(point.x(), plot.xAxis) && drawable(point.y(), plot.yAxis)) {
            xs << point.x();
            ys << point.y();
        }
    }
    QCPGraph* graph = plot.addGraph();
    graph->setName(name);
    graph->setData(xs, ys);
    if (xs.isEmpty() || name.isEmpty()) {
        graph->removeFromLegend();
    }
    return graph;
}

QCPBars* addPlotBars(QCPAxis* keys, QCPAxis* values, const QColor& color, double width) {
    auto* bars = new QCPBars(keys, values);
    bars->setPen(Qt::NoPen);
    bars->setBrush(color);
    bars->setWidth(width);
    return bars;
}

QCPItemText* addPlotText(QCustomPlot& plot, const QString& text, QPointF at, Qt::Alignment anchor) {
    auto* item = new QCPItemText(&plot);
    item->setText(text);
    item->setFont(plot.font());
    item->setColor(Theme(plot.palette()).text);
    item->setPadding({4, 0, 4, 0});
    item->setPositionAlignment(anchor);
    item->position->setCoords(at);
    return item;
}

void addPlotGuide(QCustomPlot& plot, QPointF first, QPointF second) {
    auto* line = new QCPItemStraightLine(&plot);
    line->setPen(QPen(Theme(plot.palette()).mutedText, 1, Qt::DashLine));
    line->point1->setCoords(first);
    line->point2->setCoords(second);
}

void addPlotNote(QCustomPlot& plot, const QString& note) {
    QCPItemText* item = addPlotText(plot, note, {}, Qt::AlignRight | Qt::AlignBottom);
    item->setTextAlignment(Qt::AlignRight);
    item->setPadding({2, 0, 2, 0});
    item->setBrush(plot.legend->brush());
    item->setColor(Theme(plot.palette()).mutedText);
    item->position->setType(QCPItemPosition::ptAxisRectRatio);
    item->position->setCoords(1, 0.98);
}

}  // namespace

Chart lineChart(const PlotAxis& x, const PlotAxis& y, std::vector<PlotSeries> series) {
    return {[x, y, all = std::move(series)](QCustomPlot& plot) {
        setUpAxis(*plot.xAxis, x);
        setUpAxis(*plot.yAxis, y);
        std::size_t marked = 0;
        std::size_t dashed = 0;
        for (const PlotSeries& one : all) {
            QCPGraph* graph = addPlotPoints(plot, one.name, one.points);
            if (one.style == PlotSeries::Style::DashedLine) {
                graph->setPen(
                    QPen(Theme(plot.palette()).mutedText, 1.4, kSeriesDashes[dashed++ % kSeriesDashes.size()]));
                continue;
            }
            // The first six of the category colours are those that show as thin lines on both palettes.
            const QColor color = categoryColor(static_cast<std::int64_t>(marked % 6));
            graph->setPen(QPen(color, 1.6));
            graph->setScatterStyle(QCPScatterStyle(kSeriesMarkers[marked++ % kSeriesMarkers.size()], color, 6));
            graph->setLineStyle(one.style == PlotSeries::Style::Points ? QCPGraph::lsNone : QCPGraph::lsLine);
        }
        fitAxis(*plot.xAxis);
        fitAxis(*plot.yAxis, true);
        // Beside the lines, which may run anywhere.
        plot.legend->setVisible(true);
        auto* side = new QCPLayoutGrid;
        plot.plotLayout()->addElement(0, 1, side);
        side->addElement(0, 0, plot.legend);
        side->addElement(1, 0, new QCPLayoutElement(&plot));
        side->setRowStretchFactor(0, 0.001);
        side->setMargins({0, 8, 0, 0});
        plot.plotLayout()->setColumnStretchFactor(1, 0.001);
        plot.plotLayout()->setColumnSpacing(0);
    }};
}

Chart barChart(const QString& valueTitle, std::vector<PlotBar> bars) {
    constexpr int kLinesOfAxis = 3;
    if (bars.empty()) {
        return {};
    }
    const int leastLines = static_cast<int>(bars.size()) + kLinesOfAxis;
    const auto build = [valueTitle, all = std::move(bars)](QCustomPlot& plot) {
        const Theme theme(plot.palette());
        const auto [least, most] = std::ranges::minmax(all | std::views::transform(&PlotBar::value));
        // A few long bars would leave the others slivers that cannot be compared.
        const bool logarithmic = least > 0 && most > 20 * least;
        const double base = logarithmic ? least / 2 : 0;
        setUpAxis(*plot.xAxis,
                  {logarithmic ? QObject::tr("%1 (logarithmic)").arg(valueTitle) : valueTitle, logarithmic});
        QCPBars* ordinary = addPlotBars(plot.yAxis, plot.xAxis, theme.tint(theme.accent, 0.25), 0.86);
        QCPBars* chosen = addPlotBars(plot.yAxis, plot.xAxis, theme.tint(theme.accent, 0.5), 0.86);
        ordinary->setBaseValue(base);
        chosen->setBaseValue(base);
        double row = 0;
        // Names lie on their bars: beside the axis, kernel names would leave the bars no room.
        for (const PlotBar& bar : all) {
            (bar.highlighted ? chosen : ordinary)->addData(row, bar.value - base);
            addPlotText(plot, (bar.highlighted ? "▶ " : "") + bar.text + "   " + bar.name, {base, row++},
                        Qt::AlignLeft | Qt::AlignVCenter);
        }
        // A lone bar would otherwise fill the plot.
        constexpr double kLeastRows = 6;
        plot.yAxis->setRange(-0.5, std::max(row, kLeastRows) - 0.5);
        plot.yAxis->setRangeReversed(true);
        plot.yAxis->setTicks(false);
        plot.yAxis->grid()->setVisible(false);
        plot.xAxis->setRange(base, most * 1.03);
    };
    return {build, leastLines};
}

Chart scatterChart(std::vector<QPointF> agreeing, std::vector<QPointF> diverged, const QString& note) {
    return {[right = std::move(agreeing), wrong = std::move(diverged), note](QCustomPlot& plot) {
        const Theme theme(plot.palette());
        setUpAxis(*plot.xAxis, {QObject::tr("ground truth")});
        addPlotNote(plot, note);
        setUpAxis(*plot.yAxis, {QObject::tr("kernel")});
        addPlotGuide(plot, {0, 0}, {1, 1});
        const auto add = [&](const QString& name, std::span<const QPointF> points, const QCPScatterStyle& style) {
            QCPGraph* graph = addPlotPoints(plot, name, points);
            graph->setLineStyle(QCPGraph::lsNone);
            graph->setPen(Qt::NoPen);
            graph->setAdaptiveSampling(false);
            graph->setScatterStyle(style);
        };
        add(QObject::tr("agrees"), right, {QCPScatterStyle::ssCircle, Qt::NoPen, QBrush(theme.accent), 4});
        add(QObject::tr("diverges"), wrong, {QCPScatterStyle::ssCross, theme.bad, wrong.size() > 200 ? 4.0 : 7.0});
        fitAxis(*plot.xAxis);
        fitAxis(*plot.yAxis);
        plot.legend->setVisible(true);
    }};
}

Chart errorHistogram(std::vector<double> counts, double firstExponent, double exponentStep, const QString& note) {
    return {[all = std::move(counts), firstExponent, exponentStep, note](QCustomPlot& plot) {
        const Theme theme(plot.palette());
        setUpAxis(*plot.xAxis, {QObject::tr("error ÷ tolerance")});
        addPlotNote(plot, note);
        setUpAxis(*plot.yAxis, {QObject::tr("cells"), true});
        QCPBars* within = addPlotBars(plot.xAxis, plot.yAxis, theme.accent, 0.9 * exponentStep);
        QCPBars* beyond = addPlotBars(plot.xAxis, plot.yAxis, theme.bad, 0.9 * exponentStep);
        constexpr double kFloor = 0.5;
        double tallest = 1;
        double exponent = firstExponent + exponentStep / 2;
        double last = 2;
        for (const double count : all) {
            if (count > 0) {
                (exponent < 0 ? within : beyond)->addData(exponent, count - kFloor);
                tallest = std::max(tallest, count);
                last = std::max(last, std::ceil(exponent));
            }
            exponent += exponentStep;
        }
        within->setBaseValue(kFloor);
        beyond->setBaseValue(kFloor);
        auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        constexpr int kTickDecades = 4;
        for (int power = kTickDecades * qCeil(firstExponent / kTickDecades); power <= last; power += kTickDecades) {
            ticker->addTick(power, power == 0 ? "1" : QString("1e%1").arg(power));
        }
        plot.xAxis->setTicker(ticker);
        plot.xAxis->setNumberFormat("g");
        plot.xAxis->setRange(firstExponent - 0.3, last + 0.3);
        const double top = std::pow(tallest + 1, 1.18);
        plot.yAxis->setRange(0.7, top);
        addPlotGuide(plot, {0, 1}, {0, 2});
        addPlotText(plot, QObject::tr("agree ✓"), {0, top}, Qt::AlignRight | Qt::AlignTop);
        addPlotText(plot, "✗", {0, top}, Qt::AlignLeft | Qt::AlignTop);
    }};
}

}  // namespace quantlens
