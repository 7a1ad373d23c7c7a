#pragma once

#include <QPainter>

#include "widgets/canvas/cell_renderer.h"
#include "widgets/canvas/viewport.h"

namespace quantlens {

/// The parts of one frame of a canvas. `area` is where the cells go.
struct CanvasPainter {
    QPainter& painter;
    const Theme& theme;
    const CellSource& source;
    const Viewport& viewport;
    const CellPicture& picture;
    QRect area;

    /// What is left of `bounds` by a title of that height, and by the axes, the legend and the caption in that font.
    static QRect cellAreaIn(const QRect& bounds, const QFont& font, std::int64_t rows, int titleHeight);

    void paintTitle(const QString& title, const QColor& color) const;
    /// The picture, and lines and labels where the cells are large enough.
    void paintCells() const;
    /// Left of and below the area, with the rows' title at the widget's left edge.
    void paintAxes() const;
    /// The columns' title and the legend share the line below the axis.
    void paintLegend() const;
    /// On the last line, which ends with the key to the dotted outline if that has a name.
    void paintCaption(const QString& caption, const QColor& color, const QString& markName) const;
    /// In both black and white, so that it shows on any colour, and large enough to find however small the cell is.
    void paintOutline(Cell cell, Qt::PenStyle style, double width) const;

private:
    [[nodiscard]] QRect lineBelowAxis(int index) const;
    void paintLine(const QRect& line, const QString& text, const QColor& color) const;
    void paintBox(const QRectF& box, Qt::PenStyle style, double width) const;
    void paintCellLines() const;
    void paintCellLabels() const;
};

}  // namespace quantlens
