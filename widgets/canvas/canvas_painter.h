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

    /// The picture, and lines and labels where the cells are large enough.
    void paintCells() const;
    /// Left of and below the area, with the rows' title at the widget's left edge.
    void paintAxes() const;
    /// The columns' title and the legend share `line`.
    void paintLegend(const QRect& line) const;
    /// In both black and white, so that it shows on any colour, and large enough to find however small the cell is.
    void paintOutline(Cell cell, Qt::PenStyle style, double width, const QString& text = {}) const;

private:
    void paintCellLines() const;
    void paintCellLabels() const;
};

}  // namespace quantlens
