#include "widgets/canvas/cell_canvas.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>

#include <algorithm>
#include <cmath>

#include "widgets/canvas/canvas_painter.h"
#include "widgets/text.h"

namespace quantlens {
namespace {

constexpr int kCanvasMargin = 6;
constexpr double kZoomStep = 1.5;

/// Runs start on multiples of their length, so that panning does not make the picture shimmer.
CellRuns runsCovering(double first, double end, std::int64_t limit, double cellPixels, double tilePixels) {
    const auto step = static_cast<std::int64_t>(std::max(1.0, std::ceil(tilePixels / cellPixels)));
    const auto stride = static_cast<double>(step);
    return {static_cast<std::int64_t>(first / stride) * step,
            std::min(static_cast<std::int64_t>(std::ceil(end / stride)) * step, limit), step};
}

/// A lone wrong cell must catch the eye, and one pixel does not.
double tilePixelsFor(CellScale scale, double devicePixelRatio) {
    if (scale == CellScale::Index) {
        return 1 / devicePixelRatio;
    }
    return scale == CellScale::Magnitude ? 2 : 3;
}

}  // namespace

CellCanvas::CellCanvas(const QString& name, const QString& emptyText, QWidget* parent)
    : View(name, emptyText, parent), renderer_(new CellRenderer(this)) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(renderer_, &CellRenderer::pictureChanged, this, qOverload<>(&QWidget::update));
}

CellCanvas::~CellCanvas() = default;

void CellCanvas::setSource(std::shared_ptr<const CellSource> source) {
    if (source && (source->layout().rows == 0 || source->layout().columns == 0)) {
        source.reset();
    }
    const bool sameSize = source && source_ && source->layout().rows == source_->layout().rows &&
                          source->layout().columns == source_->layout().columns;
    source_ = std::move(source);
    renderer_->setSource(source_, sameSize && isVisible());
    if (!sameSize) {
        selected_.reset();
        hovered_.reset();
        marks_.clear();
    }
    layOut();
}

void CellCanvas::setTitle(const QString& title) {
    title_ = title;
    layOut();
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

void CellCanvas::setMarks(std::vector<Mark> marks) {
    marks_ = std::move(marks);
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

void CellCanvas::zoomBy(double factor) {
    const QRectF area = cellArea();
    const QPointF selection = selected_ ? viewport_.toScreen(*selected_).center() : area.center();
    viewport_.zoomBy(factor, area.contains(selection) ? selection : area.center());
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
    menu.addAction(tr("Zoom &in\t+"), this, [this] { zoomBy(kZoomStep); });
    menu.addAction(tr("Zoom &out\t−"), this, [this] { zoomBy(1 / kZoomStep); });
    menu.addAction(tr("&Close up\tEnter"), this, [this] { closeUp(selected_.value_or(Cell{})); });
    menu.addAction(tr("Show &all\t0"), this, &CellCanvas::showAll);
    menu.addSeparator();
    View::addActionsTo(menu);
}

void CellCanvas::paintContent(QPainter& painter) {
    requestPicture();
    const Theme theme(palette());
    const QRect area = cellArea();
    const CanvasPainter frame{painter, theme, *source_, viewport_, renderer_->picture(), area};

    QFont heading = font();
    heading.setWeight(QFont::DemiBold);
    painter.setFont(heading);
    painter.setPen(hasFocus() ? theme.accent : theme.text);
    const int textWidth = width() - 2 * kCanvasMargin;
    painter.drawText(QRect(kCanvasMargin, 0, textWidth, area.top()), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(title_, Qt::ElideRight, textWidth));

    painter.setFont(smallFont());
    const int line = painter.fontMetrics().height();
    frame.paintAxes();
    frame.paintLegend({kCanvasMargin, area.bottom() + 3 + line, textWidth, line});
    QString footer = frame.picture.isPreview ? tr("A sample, while every cell is read…") : caption();
    if (hasFocus()) {
        painter.setPen(theme.accent);
        painter.drawRect(area.adjusted(-1, -1, 0, 0));
    }
    painter.setClipRect(area);
    try {
        frame.paintCells();
    } catch (const Error& error) {
        footer = error.what();
    }
    painter.setClipRect(area.adjusted(-6, -6, 6, 6));

    if (hovered_) {
        frame.paintOutline(*hovered_, Qt::SolidLine, 1);
    }
    if (selected_) {
        frame.paintOutline(*selected_, Qt::SolidLine, 2);
    }
    for (const Mark& mark : marks_) {
        frame.paintOutline(mark.cell, Qt::DotLine, 2, mark.text);
    }
    painter.setClipping(false);
    painter.setPen(hovered_ || selected_ ? theme.text : theme.mutedText);
    painter.drawText(QRect(kCanvasMargin, height() - line - 3, textWidth, line), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(footer, Qt::ElideRight, textWidth));
}

void CellCanvas::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void CellCanvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        pressedAt_ = event->position();
    }
}

void CellCanvas::mouseMoveEvent(QMouseEvent* event) {
    if (pressedAt_) {
        const QPointF moved = event->position() - *pressedAt_;
        dragging_ =
            dragging_ || (!viewport_.showsAll() && moved.manhattanLength() >= QApplication::startDragDistance());
        if (dragging_) {
            setCursor(Qt::ClosedHandCursor);
            viewport_.panBy(moved);
            pressedAt_ = event->position();
            update();
        }
    }
    hover(cellAt(event->position()));
}

void CellCanvas::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Cell> cell = cellAt(event->position());
    if (pressedAt_ && !dragging_ && cell) {
        select(*cell);
    }
    pressedAt_.reset();
    dragging_ = false;
    unsetCursor();
}

void CellCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!viewport_.showsAll()) {
        showAll();
    } else if (const std::optional<Cell> cell = cellAt(event->position())) {
        closeUp(*cell);
    }
}

void CellCanvas::leaveEvent(QEvent* /*event*/) {
    hover(std::nullopt);
}

void CellCanvas::wheelEvent(QWheelEvent* event) {
    viewport_.zoomBy(std::pow(kZoomStep, event->angleDelta().y() / 120.0), event->position());
    hover(cellAt(event->position()));
    update();
}

void CellCanvas::keyPressEvent(QKeyEvent* event) {
    if (!source_) {
        View::keyPressEvent(event);
        return;
    }
    const CellLayout& layout = source_->layout();
    const auto page = static_cast<std::int64_t>(viewport_.visibleCells().height());
    const auto move = [&](std::int64_t down, std::int64_t right) {
        Cell to = selected_ ? Cell{selected_->row + down, selected_->column + right} : Cell{};
        to.row = std::clamp<std::int64_t>(to.row, 0, layout.rows - 1);
        const std::int64_t length = layout.columns - (to.row == layout.rows - 1 ? layout.missingAtEnd : 0);
        to.column = std::clamp<std::int64_t>(to.column, 0, length - 1);
        hover(std::nullopt);
        select(to);
    };
    switch (event->key()) {
        case Qt::Key_Left:
            return move(0, -1);
        case Qt::Key_Right:
            return move(0, 1);
        case Qt::Key_Up:
            return move(-1, 0);
        case Qt::Key_Down:
            return move(1, 0);
        case Qt::Key_PageUp:
            return move(-page, 0);
        case Qt::Key_PageDown:
            return move(page, 0);
        case Qt::Key_Home:
            return move(0, -layout.columns);
        case Qt::Key_End:
            return move(0, layout.columns);
        case Qt::Key_Plus:
        case Qt::Key_Equal:
            return zoomBy(kZoomStep);
        case Qt::Key_Minus:
            return zoomBy(1 / kZoomStep);
        case Qt::Key_0:
            return showAll();
        case Qt::Key_Return:
        case Qt::Key_Enter:
            return closeUp(selected_.value_or(Cell{}));
        default:
            View::keyPressEvent(event);
    }
}

void CellCanvas::layOut() {
    if (source_) {
        viewport_.setMatrix(source_->layout().rows, source_->layout().columns);
        viewport_.setArea(cellArea());
    }
    update();
}

void CellCanvas::requestPicture() {
    viewport_.setArea(cellArea());
    const CellLayout& layout = source_->layout();
    const QRectF cells = viewport_.visibleCells();
    const QSizeF size = viewport_.cellSize();
    const double tile = tilePixelsFor(layout.scale, devicePixelRatioF());
    renderer_->request({runsCovering(cells.top(), cells.bottom(), layout.rows, size.height(), tile),
                        runsCovering(cells.left(), cells.right(), layout.columns, size.width(), tile)},
                       palette());
}

QRect CellCanvas::cellArea() const {
    const QFontMetrics metrics(smallFont());
    const int left = metrics.height() + 10 + metrics.horizontalAdvance(countText(source_ ? source_->layout().rows : 0));
    const int top = title_.isEmpty() ? kCanvasMargin : fontMetrics().height() + kCanvasMargin;
    return rect().adjusted(left, top, -kCanvasMargin, -3 * metrics.height() - 7);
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
