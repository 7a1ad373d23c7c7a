#include "widgets/canvas/canvas_controls.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>

#include <algorithm>
#include <cmath>

#include "widgets/canvas/cell_canvas.h"

namespace quantlens {
namespace {

constexpr double kZoomStep = 1.5;

}  // namespace

CanvasControls::CanvasControls(CellCanvas& canvas) : QObject(&canvas), canvas_(canvas) {
    canvas.setFocusPolicy(Qt::StrongFocus);
    canvas.setMouseTracking(true);
    canvas.installEventFilter(this);
}

void CanvasControls::addActionsTo(QMenu& menu) {
    menu.addAction(tr("Zoom &in\t+"), this, [this] { takeKey(Qt::Key_Plus); });
    menu.addAction(tr("Zoom &out\t−"), this, [this] { takeKey(Qt::Key_Minus); });
    menu.addAction(tr("&Close up\tEnter"), this, [this] { takeKey(Qt::Key_Enter); });
    menu.addAction(tr("Show &all\t0"), this, [this] { takeKey(Qt::Key_0); });
}

bool CanvasControls::eventFilter(QObject* /*watched*/, QEvent* event) {
    switch (event->type()) {
        case QEvent::MouseButtonPress:
        case QEvent::MouseMove:
        case QEvent::MouseButtonRelease:
        case QEvent::MouseButtonDblClick:
            takeMouse(*static_cast<QMouseEvent*>(event));
            return true;
        case QEvent::Leave:
            canvas_.hover(std::nullopt);
            return false;
        case QEvent::Wheel: {
            const auto* wheel = static_cast<QWheelEvent*>(event);
            canvas_.zoomBy(std::pow(kZoomStep, wheel->angleDelta().y() / 120.0), wheel->position());
            canvas_.hover(canvas_.cellAt(wheel->position()));
            return true;
        }
        case QEvent::KeyPress:
            return !canvas_.isEmpty() && takeKey(static_cast<QKeyEvent*>(event)->key());
        default:
            return false;
    }
}

void CanvasControls::takeMouse(const QMouseEvent& event) {
    const QPointF point = event.position();
    if (event.type() == QEvent::MouseMove) {
        dragTo(point);
        canvas_.hover(canvas_.cellAt(point));
        return;
    }
    if (event.button() != Qt::LeftButton) {
        return;
    }
    const std::optional<Cell> cell = canvas_.cellAt(point);
    if (event.type() == QEvent::MouseButtonPress) {
        pressedAt_ = point;
    } else if (event.type() == QEvent::MouseButtonRelease) {
        if (pressedAt_ && !dragging_ && cell) {
            canvas_.select(*cell);
        }
        pressedAt_.reset();
        dragging_ = false;
        canvas_.unsetCursor();
    } else if (!canvas_.viewport().showsAll()) {
        canvas_.showAll();
    } else if (cell) {
        canvas_.closeUp(*cell);
    }
}

void CanvasControls::dragTo(QPointF point) {
    const QPointF moved = point - pressedAt_.value_or(point);
    dragging_ =
        dragging_ || (!canvas_.viewport().showsAll() && moved.manhattanLength() >= QApplication::startDragDistance());
    if (dragging_) {
        canvas_.setCursor(Qt::ClosedHandCursor);
        canvas_.panBy(moved);
        pressedAt_ = point;
    }
}

bool CanvasControls::takeKey(int key) {
    const auto page = static_cast<std::int64_t>(canvas_.viewport().visibleCells().height());
    switch (key) {
        case Qt::Key_Left:
        case Qt::Key_Right:
            moveSelection(0, key == Qt::Key_Left ? -1 : 1);
            return true;
        case Qt::Key_Up:
        case Qt::Key_Down:
            moveSelection(key == Qt::Key_Up ? -1 : 1, 0);
            return true;
        case Qt::Key_PageUp:
        case Qt::Key_PageDown:
            moveSelection(key == Qt::Key_PageUp ? -page : page, 0);
            return true;
        case Qt::Key_Home:
        case Qt::Key_End:
            moveSelection(0, (key == Qt::Key_Home ? -1 : 1) * canvas_.source()->layout().columns);
            return true;
        case Qt::Key_Plus:
        case Qt::Key_Equal:
        case Qt::Key_Minus:
            canvas_.zoomBy(key == Qt::Key_Minus ? 1 / kZoomStep : kZoomStep);
            return true;
        case Qt::Key_0:
            canvas_.showAll();
            return true;
        case Qt::Key_Return:
        case Qt::Key_Enter:
            canvas_.closeUp(canvas_.selectedCell().value_or(Cell{}));
            return true;
        default:
            return false;
    }
}

void CanvasControls::moveSelection(std::int64_t down, std::int64_t right) {
    const CellLayout& layout = canvas_.source()->layout();
    const std::optional<Cell> from = canvas_.selectedCell();
    Cell to = from ? Cell{from->row + down, from->column + right} : Cell{};
    to.row = std::clamp<std::int64_t>(to.row, 0, layout.rows - 1);
    to.column = std::clamp<std::int64_t>(to.column, 0, layout.lengthOf(to.row) - 1);
    canvas_.hover(std::nullopt);
    canvas_.select(to);
}

}  // namespace quantlens
