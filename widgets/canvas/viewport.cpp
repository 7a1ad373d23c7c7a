#include "widgets/canvas/viewport.h"

#include <algorithm>
#include <cmath>

namespace quantlens {
namespace {

constexpr double kCellAspect = 2.6;
constexpr double kCloseUpHeight = 26;
constexpr double kLargestCellHeight = 64;

/// Runs start on multiples of their length, so that panning does not make the picture shimmer.
CellRuns runsCovering(double first, double end, std::int64_t limit, double cellPixels, double tilePixels) {
    const auto step = static_cast<std::int64_t>(std::max(1.0, std::ceil(tilePixels / cellPixels)));
    const auto stride = static_cast<double>(step);
    return {static_cast<std::int64_t>(first / stride) * step,
            std::min(static_cast<std::int64_t>(std::ceil(end / stride)) * step, limit), step};
}

}  // namespace

void Viewport::setMatrix(std::int64_t rows, std::int64_t columns) {
    const QSizeF matrix(static_cast<double>(columns), static_cast<double>(rows));
    if (matrix != matrix_) {
        matrix_ = matrix;
        showAll();
    }
}

void Viewport::setArea(const QRectF& area) {
    area_ = {area.topLeft(), area.size().expandedTo({1, 1})};
    keepInside();
}

void Viewport::zoomBy(double factor, QPointF anchor) {
    const QPointF held = toCells(anchor);
    const QSizeF fitted = fittedCellSize();
    const double least = std::min(fitted.height(), fitted.width() / kCellAspect);
    const double wanted = std::min(std::max(zoom_, least) * factor, kLargestCellHeight);
    zoom_ = wanted > least * 1.001 ? wanted : 0;
    origin_ += held - toCells(anchor);
    keepInside();
}

void Viewport::panBy(QPointF pixels) {
    origin_ = toCells(area_.topLeft() - pixels);
    keepInside();
}

void Viewport::showAll() {
    zoom_ = 0;
    origin_ = {};
}

void Viewport::reveal(Cell cell) {
    const QSizeF visible = visibleCells().size();
    const auto nearest = [](double first, double count, std::int64_t wanted) {
        return std::min(std::max(first, static_cast<double>(wanted) + 1 - count), static_cast<double>(wanted));
    };
    origin_ = {nearest(origin_.x(), visible.width(), cell.column), nearest(origin_.y(), visible.height(), cell.row)};
    keepInside();
}

void Viewport::closeUp(Cell cell) {
    zoom_ = kCloseUpHeight;
    zoomBy(1, area_.center());
    panBy(area_.center() - toScreen(cell).center());
}

QSizeF Viewport::cellSize() const {
    return fittedCellSize().expandedTo({zoom_ * kCellAspect, zoom_});
}

QRectF Viewport::visibleCells() const {
    return {origin_, toCells(area_.bottomRight())};
}

Tiling Viewport::visibleTiles(double tilePixels) const {
    const QRectF cells = visibleCells();
    return {runsCovering(cells.top(), cells.bottom(), std::llround(matrix_.height()), cellSize().height(), tilePixels),
            runsCovering(cells.left(), cells.right(), std::llround(matrix_.width()), cellSize().width(), tilePixels)};
}

QRectF Viewport::toScreen(const QRectF& cells) const {
    const QSizeF size = cellSize();
    return {area_.left() + (cells.left() - origin_.x()) * size.width(),
            area_.top() + (cells.top() - origin_.y()) * size.height(), cells.width() * size.width(),
            cells.height() * size.height()};
}

QRectF Viewport::toScreen(Cell cell) const {
    return toScreen(QRectF(static_cast<double>(cell.column), static_cast<double>(cell.row), 1, 1));
}

std::optional<Cell> Viewport::cellAt(QPointF point) const {
    if (!area_.contains(point)) {
        return std::nullopt;
    }
    const QPointF at = toCells(point);
    return Cell{static_cast<std::int64_t>(std::min(at.y(), matrix_.height() - 1)),
                static_cast<std::int64_t>(std::min(at.x(), matrix_.width() - 1))};
}

QSizeF Viewport::fittedCellSize() const {
    return {area_.width() / matrix_.width(), area_.height() / matrix_.height()};
}

QPointF Viewport::toCells(QPointF point) const {
    const QSizeF size = cellSize();
    return origin_ + QPointF((point.x() - area_.left()) / size.width(), (point.y() - area_.top()) / size.height());
}

void Viewport::keepInside() {
    const QSizeF spare = (matrix_ - visibleCells().size()).expandedTo({0, 0});
    origin_ = {std::clamp(origin_.x(), 0.0, spare.width()), std::clamp(origin_.y(), 0.0, spare.height())};
}

}  // namespace quantlens
