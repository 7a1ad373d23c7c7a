#include "widgets/canvas/cell_canvas.h"

#include <QMenu>

#include "widgets/canvas/canvas_controls.h"
#include "widgets/canvas/canvas_painter.h"

namespace quantlens {
namespace {

/// A lone wrong cell must catch the eye, and one pixel does not.
double tilePixelsFor(CellScale scale, double devicePixelRatio) {
    if (scale == CellScale::Index) {
        return 1 / devicePixelRatio;
    }
    return scale == CellScale::Magnitude ? 2 : 3;
}

}  // namespace

CellCanvas::CellCanvas(const QString& name, const QString& emptyText, QWidget* parent)
    : View(name, emptyText, parent), renderer_(new CellRenderer(this)), controls_(new CanvasControls(*this)) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(renderer_, &CellRenderer::pictureChanged, this, qOverload<>(&QWidget::update));
}

CellCanvas::~CellCanvas() {
    // It would otherwise see the events of a canvas that is half gone.
    delete controls_;
}

void CellCanvas::setSource(std::shared_ptr<const CellSource> source) {
    if (source && (source->layout().rows == 0 || source->layout().columns == 0)) {
        source.reset();
    }
    const bool sameSize = source && source_ && source->layout().rows == source_->layout().rows &&
                          source->layout().columns == source_->layout().columns;
    source_ = std::move(source);
    renderer_->setSource(source_, sameSize && isVisible());
    // Of two matrices of one size, one may lack cells at its end.
    selected_ = sameSize ? ifHeld(selected_) : std::nullopt;
    hovered_ = sameSize ? ifHeld(hovered_) : std::nullopt;
    if (!sameSize) {
        mark_.reset();
    }
    layOut();
    update();
}

void CellCanvas::setTitle(const QString& title) {
    title_ = title;
    layOut();
    update();
}

void CellCanvas::setSelectedCell(std::optional<Cell> cell) {
    cell = ifHeld(cell);
    if (cell && cell != selected_) {
        viewport_.reveal(*cell);
    }
    selected_ = cell;
    setAccessibleDescription(caption());
    update();
}

void CellCanvas::setHoveredCell(std::optional<Cell> cell) {
    hovered_ = ifHeld(cell);
    update();
}

void CellCanvas::setMark(std::optional<Mark> mark) {
    mark_ = std::move(mark);
    update();
}

QString CellCanvas::caption() const {
    const std::optional<Cell> cell = hovered_ ? hovered_ : selected_;
    try {
        return cell ? source_->describe(*cell) : tr("Click to select, scroll to zoom, drag to pan");
    } catch (const Error& error) {
        return error.what();
    }
}

void CellCanvas::zoomBy(double factor, std::optional<QPointF> anchor) {
    const QRectF& area = viewport_.area();
    const QPointF selection = selected_ ? viewport_.toScreen(*selected_).center() : area.center();
    viewport_.zoomBy(factor, anchor.value_or(area.contains(selection) ? selection : area.center()));
    update();
}

void CellCanvas::panBy(QPointF pixels) {
    viewport_.panBy(pixels);
    update();
}

void CellCanvas::showAll() {
    viewport_.showAll();
    update();
}

void CellCanvas::closeUp(Cell cell) {
    viewport_.closeUp(cell);
    update();
}

const QImage& CellCanvas::picture() const {
    return renderer_->picture().image;
}

void CellCanvas::finishDrawing() {
    if (source_) {
        requestPicture();
        renderer_->finish();
    }
}

void CellCanvas::addActionsTo(QMenu& menu) {
    controls_->addActionsTo(menu);
    menu.addSeparator();
    View::addActionsTo(menu);
}

void CellCanvas::paintContent(QPainter& painter) {
    requestPicture();
    const Theme theme(palette());
    const QRect area = viewport_.area().toRect();
    const CanvasPainter frame{painter, theme, *source_, viewport_, renderer_->picture(), area};

    QFont heading = font();
    heading.setWeight(QFont::DemiBold);
    painter.setFont(heading);
    frame.paintTitle(title_, hasFocus() ? theme.accent : theme.text);
    painter.setFont(smallFont());
    frame.paintAxes();
    frame.paintLegend();
    if (hasFocus()) {
        painter.setPen(theme.accent);
        painter.drawRect(area.adjusted(-1, -1, 0, 0));
    }

    QString footer = frame.picture.isPreview ? tr("A sample, while every cell is read…") : caption();
    painter.setClipRect(area);
    try {
        frame.paintCells();
    } catch (const Error& error) {
        footer = error.what();
    }
    painter.setClipping(false);
    frame.paintCaption(footer, hovered_ || selected_ ? theme.text : theme.mutedText, mark_ ? mark_->text : QString());

    if (hovered_) {
        frame.paintOutline(*hovered_, Qt::SolidLine, 1);
    }
    if (selected_) {
        frame.paintOutline(*selected_, Qt::SolidLine, 2);
    }
    if (mark_) {
        frame.paintOutline(mark_->cell, Qt::DotLine, 2);
    }
}

void CellCanvas::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void CellCanvas::layOut() {
    if (source_) {
        const CellLayout& layout = source_->layout();
        const int titleHeight = title_.isEmpty() ? 0 : fontMetrics().height();
        viewport_.setMatrix(layout.rows, layout.columns);
        viewport_.setArea(CanvasPainter::cellAreaIn(rect(), smallFont(), layout.rows, titleHeight));
    }
}

void CellCanvas::requestPicture() {
    layOut();
    renderer_->request(viewport_.visibleTiles(tilePixelsFor(source_->layout().scale, devicePixelRatioF())), palette());
}

std::optional<Cell> CellCanvas::cellAt(QPointF point) const {
    return ifHeld(viewport_.cellAt(point));
}

void CellCanvas::select(Cell cell) {
    setSelectedCell(cell);
    emit cellSelected(cell);
}

void CellCanvas::hover(std::optional<Cell> cell) {
    if (cell != hovered_) {
        setHoveredCell(cell);
        emit cellHovered(cell);
    }
}

std::optional<Cell> CellCanvas::ifHeld(std::optional<Cell> cell) const {
    return source_ && cell && source_->layout().holds(*cell) ? cell : std::nullopt;
}

}  // namespace quantlens
