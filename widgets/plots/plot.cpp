#include "widgets/plots/plot.h"

#include <qcustomplot.h>

#include <QBuffer>
#include <QPdfWriter>
#include <QScrollArea>

#include "widgets/base/theme.h"

namespace quantlens {
namespace {

void stylePlot(QCustomPlot& plot) {
    const Theme theme(plot.palette());
    plot.setBackground(theme.background);
    plot.axisRect()->setMinimumMargins({4, 8, 12, 4});
    for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
        axis->setBasePen(QPen(theme.line));
        axis->setTickPen(QPen(theme.line));
        axis->setSubTicks(false);
        axis->setTickLabelColor(theme.mutedText);
        axis->setLabelColor(theme.text);
        axis->setTickLabelFont(plot.font());
        axis->setLabelFont(plot.font());
        axis->setTickLabelPadding(3);
        axis->setLabelPadding(2);
        axis->setPadding(3);
        axis->grid()->setPen(QPen(theme.tint(theme.text, 0.08)));
        axis->grid()->setZeroLinePen(QPen(theme.line));
    }
    QColor veil = theme.background;
    veil.setAlpha(200);
    plot.legend->setBrush(veil);
    plot.legend->setBorderPen(Qt::NoPen);
    plot.legend->setTextColor(theme.text);
    plot.legend->setFont(plot.font());
    plot.legend->setIconSize(18, 10);
    plot.legend->setIconTextPadding(3);
    plot.legend->setRowSpacing(0);
    plot.legend->setMargins({3, 1, 3, 1});
    plot.axisRect()->insetLayout()->setMargins({4, 0, 4, 4});
    plot.axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignLeft);
}

}  // namespace

Plot::Plot(const QString& name, const QString& emptyText, QWidget* parent)
    : View(name, emptyText, parent), scroll_(makeScrollArea()) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    scroll_->setAccessibleName(tr("Chart"));
    fillWith(scroll_);
    scroll_->hide();
}

void Plot::setChart(Chart chart) {
    chart_ = std::move(chart);
    rebuildLater();
}

void Plot::savePdf(const QString& path) {
    settle();
    auto* plot = static_cast<QCustomPlot*>(scroll_->widget());
    const QSize page = plot != nullptr ? plot->size() : size();
    QBuffer pdf;
    pdf.open(QIODevice::WriteOnly);
    QPdfWriter writer(&pdf);
    writer.setTitle(accessibleName());
    writer.setResolution(72);
    writer.setPageLayout(QPageLayout(QPageSize(page, {}, QPageSize::ExactMatch), QPageLayout::Portrait, {}));
    QCPPainter painter(&writer);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
    if (plot != nullptr) {
        plot->toPainter(&painter, page.width(), page.height());
    }
    painter.end();
    writeFile(path, pdf.data());
}

void Plot::finishDrawing() {
    rebuildIfStale();
}

void Plot::addActionsTo(QMenu& menu) {
    View::addActionsTo(menu);
    addSaveAction(menu, "pdf", [this](const QString& path) { savePdf(path); });
}

void Plot::showEvent(QShowEvent* /*event*/) {
    rebuildIfStale();
}

void Plot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        rebuildLater();
    }
}

/// Later, so that several changes in one turn of the event loop cost one drawing.
void Plot::rebuildLater() {
    stale_ = true;
    QTimer::singleShot(0, this, [this] {
        if (isVisible()) {
            rebuildIfStale();
        }
    });
}

void Plot::rebuildIfStale() {
    if (!std::exchange(stale_, false)) {
        return;
    }
    // A new plot each time is cheap, and leaves nothing of the last one's axes or legend behind.
    delete scroll_->takeWidget();
    scroll_->setVisible(!isEmpty());
    if (!isEmpty()) {
        auto* plot = new QCustomPlot(scroll_);
        plot->setFont(smallFont());
        plot->setFocusPolicy(Qt::NoFocus);
        // It would swallow the wheel.
        plot->setAttribute(Qt::WA_TransparentForMouseEvents);
        plot->setBufferDevicePixelRatio(devicePixelRatioF());
        plot->setMinimumSize(1, std::max(1, chart_.leastLines * plot->fontMetrics().height()));
        stylePlot(*plot);
        chart_.build(*plot);
        scroll_->setWidget(plot);
    }
    update();
}

}  // namespace quantlens
