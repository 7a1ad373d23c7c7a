#pragma once

#include <memory>
#include <optional>

#include "widgets/base/view.h"
#include "widgets/canvas/viewport.h"

namespace quantlens {

class CanvasControls;
class CellRenderer;

/// A matrix of any size as coloured cells, with axes, a legend, zoom and pan. It costs what the screen costs: another
/// thread reduces the visible cells to pixels, and the last picture is stretched into place meanwhile.
class CellCanvas : public View {
    Q_OBJECT

public:
    /// A cell that is outlined with dots, and named beside the caption.
    struct Mark {
        Cell cell;
        QString text;
    };

    CellCanvas(const QString& name, const QString& emptyText, QWidget* parent = nullptr);
    ~CellCanvas() override;

    /// Null empties the canvas. Zoom and selection stay if the size does.
    void setSource(std::shared_ptr<const CellSource> source);
    [[nodiscard]] const CellSource* source() const { return source_.get(); }
    /// A heading above the cells. With none, it takes no room.
    void setTitle(const QString& title);

    /// These three emit no signal.
    void setSelectedCell(std::optional<Cell> cell);
    void setHoveredCell(std::optional<Cell> cell);
    void setMark(std::optional<Mark> mark);
    /// These two do, as when the user selects or points.
    void select(Cell cell);
    void hover(std::optional<Cell> cell);
    [[nodiscard]] std::optional<Cell> cellAt(QPointF point) const;
    [[nodiscard]] std::optional<Cell> selectedCell() const { return selected_; }
    [[nodiscard]] std::optional<Cell> hoveredCell() const { return hovered_; }
    [[nodiscard]] const std::optional<Mark>& mark() const { return mark_; }
    /// The line under the cells: what the hovered cell is, or else the selected one.
    [[nodiscard]] QString caption() const;

    /// With no anchor, around the selection if it is in sight.
    void zoomBy(double factor, std::optional<QPointF> anchor = std::nullopt);
    void panBy(QPointF pixels);
    void showAll();
    void closeUp(Cell cell);
    /// The picture on the screen, one pixel for each cell or tile of cells.
    [[nodiscard]] const QImage& picture() const;
    [[nodiscard]] const Viewport& viewport() const { return viewport_; }

    [[nodiscard]] bool isEmpty() const override { return source_ == nullptr; }
    void finishDrawing() override;
    void addActionsTo(QMenu& menu) override;
    [[nodiscard]] QSize sizeHint() const override { return {360, 240}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {150, 110}; }

signals:
    /// By a click or an arrow key.
    void cellSelected(quantlens::Cell cell);
    void cellHovered(std::optional<quantlens::Cell> cell);

protected:
    void paintContent(QPainter& painter) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void layOut();
    void requestPicture();
    [[nodiscard]] std::optional<Cell> ifHeld(std::optional<Cell> cell) const;

    std::shared_ptr<const CellSource> source_;
    CellRenderer* renderer_;
    CanvasControls* controls_;
    Viewport viewport_;
    QString title_;
    std::optional<Cell> selected_;
    std::optional<Cell> hovered_;
    std::optional<Mark> mark_;
};

}  // namespace quantlens
