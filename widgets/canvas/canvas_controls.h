#pragma once

#include <QObject>
#include <QPointF>

#include <cstdint>
#include <optional>

class QMenu;
class QMouseEvent;

namespace quantlens {

class CellCanvas;

/// Turns the mouse, the wheel, the keys and the context menu into a canvas's selection, zoom and pan.
class CanvasControls : public QObject {
    Q_OBJECT

public:
    explicit CanvasControls(CellCanvas& canvas);

    void addActionsTo(QMenu& menu);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void takeMouse(const QMouseEvent& event);
    void dragTo(QPointF point);
    /// Whether the key means anything here.
    bool takeKey(int key);
    void moveSelection(std::int64_t down, std::int64_t right);

    CellCanvas& canvas_;
    std::optional<QPointF> pressedAt_;
    bool dragging_ = false;
};

}  // namespace quantlens
