#pragma once

#include "widgets/base/view.h"
#include "widgets/plots/charts.h"

class QScrollArea;

namespace quantlens {

/// Shows a chart in the window's colours, and saves it as PNG and PDF. It builds nothing while it is hidden.
class Plot : public View {
    Q_OBJECT

public:
    Plot(const QString& name, const QString& emptyText, QWidget* parent = nullptr);

    void setChart(Chart chart);
    void clear() { setChart({}); }

    /// The whole chart, on a page of its size. Throws an Error that names the path and the cause.
    void savePdf(const QString& path);

    [[nodiscard]] bool isEmpty() const override { return chart_.build == nullptr; }
    void finishDrawing() override;
    void addActionsTo(QMenu& menu) override;
    [[nodiscard]] QSize sizeHint() const override { return {320, 220}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {150, 110}; }

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void rebuildLater();
    void rebuildIfStale();

    Chart chart_;
    QScrollArea* scroll_;
    bool stale_ = false;
};

}  // namespace quantlens
