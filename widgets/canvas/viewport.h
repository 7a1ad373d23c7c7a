#pragma once

#include <QRectF>

#include <optional>

#include "widgets/canvas/cell_source.h"

namespace quantlens {

/// Which cells of a matrix lie where in an area of the screen. Zoomed out, the matrix fills the area whatever its
/// shape. Zooming in widens the thinner side of the cells first, so that they tend to one shape that holds a label.
class Viewport {
public:
    /// A new size shows the whole matrix.
    void setMatrix(std::int64_t rows, std::int64_t columns);
    void setArea(const QRectF& area);

    /// Keeps the point under `anchor` where it is.
    void zoomBy(double factor, QPointF anchor);
    void panBy(QPointF pixels);
    void showAll();
    /// Pans as little as it takes.
    void reveal(Cell cell);
    /// Zooms in until cells can have labels, with that cell in the middle.
    void closeUp(Cell cell);

    [[nodiscard]] const QRectF& area() const { return area_; }
    [[nodiscard]] QSizeF cellSize() const;
    /// The visible cells, with columns along x. Its edges may cut through cells.
    [[nodiscard]] QRectF visibleCells() const;
    /// Tiles of at least that size on the screen, which cover the visible cells. By default each is one cell.
    [[nodiscard]] Tiling visibleTiles(double tilePixels = 0) const;
    /// Where cells are on the screen.
    [[nodiscard]] QRectF toScreen(const QRectF& cells) const;
    [[nodiscard]] QRectF toScreen(Cell cell) const;
    [[nodiscard]] std::optional<Cell> cellAt(QPointF point) const;
    [[nodiscard]] bool showsAll() const { return zoom_ == 0; }

private:
    [[nodiscard]] QSizeF fittedCellSize() const;
    [[nodiscard]] QPointF toCells(QPointF point) const;
    void keepInside();

    QSizeF matrix_{1, 1};
    QRectF area_{0, 0, 1, 1};
    QPointF origin_;
    /// The least height of a cell, in pixels.
    double zoom_ = 0;
};

}  // namespace quantlens
