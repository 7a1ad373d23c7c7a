#pragma once

#include <QPointF>
#include <QString>

#include <cstdint>
#include <functional>
#include <vector>

class QCustomPlot;

/// What a Plot can show. QCustomPlot draws it, and its header is too heavy to include outside this folder.
namespace quantlens {

struct Chart {
    /// Fills a new QCustomPlot, in the colours of its palette. Null for a chart with nothing in it.
    std::function<void(QCustomPlot&)> build;
    /// The lines of text that it needs to be legible. A plot with less room scrolls.
    int leastLines = 0;
};

struct PlotAxis {
    QString title;
    bool logarithmic = false;
};

struct PlotSeries {
    enum class Style : std::uint8_t { LineAndPoints, Points, DashedLine };

    QString name;
    /// Points that are not finite, or not positive on a logarithmic axis, are left out.
    std::vector<QPointF> points;
    Style style = Style::LineAndPoints;
};

struct PlotBar {
    QString name;
    double value = 0;
    /// Written beside the bar, such as "0.41 ms".
    QString text;
    bool highlighted = false;
};

/// Time against rows, a roofline, costs per step. Series differ in marker as well as in colour.
Chart lineChart(const PlotAxis& x, const PlotAxis& y, std::vector<PlotSeries> series);
/// Horizontal bars, the first on top: time per kernel.
Chart barChart(const QString& valueTitle, std::vector<PlotBar> bars);
/// Points of (truth, kernel) around the diagonal.
Chart scatterChart(std::vector<QPointF> agreeing, std::vector<QPointF> diverged, const QString& note);
/// Counts of errors as multiples of their tolerance. Bin i starts at 10^(firstExponent + i · exponentStep).
Chart errorHistogram(std::vector<double> counts, double firstExponent, double exponentStep, const QString& note);

}  // namespace quantlens
