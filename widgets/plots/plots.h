#pragma once

#include <QPointF>

#include <optional>
#include <span>
#include <vector>

#include "widgets/view.h"

class QCustomPlot;

/// The plots. QCustomPlot draws them, and its header is too heavy to include anywhere else.
namespace quantlens {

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

/// A themed plot that saves as PNG and PDF. It builds nothing while it is hidden.
class Plot : public View {
    Q_OBJECT

public:
    Plot(const QString& name, const QString& emptyText, QWidget* parent = nullptr);

    /// Time against rows, a roofline, costs per step. Series differ in marker as well as in colour.
    void showLines(const PlotAxis& x, const PlotAxis& y, std::vector<PlotSeries> series);
    /// Horizontal bars, the first on top: time per kernel.
    void showBars(const QString& valueTitle, std::vector<PlotBar> bars);
    /// Points of (truth, kernel) around the diagonal.
    void showScatter(std::vector<QPointF> agreeing, std::vector<QPointF> diverged, const QString& note = {});
    /// Counts of errors as multiples of their tolerance. Bin i starts at 10^(firstExponent + i · exponentStep).
    void showHistogram(std::vector<double> counts, double firstExponent, double exponentStep, const QString& note = {});
    void clear();

    /// Throws an Error that names the path and the cause.
    void savePdf(const QString& path);

    [[nodiscard]] bool isEmpty() const override { return build_ == nullptr; }
    void finishDrawing() override;
    void addActionsTo(QMenu& menu) override;
    [[nodiscard]] QSize sizeHint() const override { return {320, 220}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {150, 110}; }

protected:
    void showEvent(QShowEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void setBuilder(std::function<void(QCustomPlot&)> build);

    std::function<void(QCustomPlot&)> build_;
    QCustomPlot* plot_ = nullptr;
    bool stale_ = false;
};

}  // namespace quantlens
