#include "widgets/canvas/canvas_painter.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "widgets/base/text.h"
#include "widgets/canvas/cell_colors.h"

namespace quantlens {
namespace {

constexpr int kCanvasMargin = 6;
constexpr double kLeastCellWithLines = 7;
constexpr double kLeastOutline = 9;
constexpr int kLegendGap = 4;

/// The multiples of a round step that leave `spacing` pixels between them.
std::vector<std::int64_t> axisTicks(const CellRuns& visible, double cellPixels, double spacing) {
    std::int64_t step = 1;
    for (int turn = 0; static_cast<double>(step) * cellPixels < spacing; ++turn) {
        step = turn % 3 == 1 ? step / 2 * 5 : step * 2;
    }
    std::vector<std::int64_t> ticks;
    for (std::int64_t tick = (visible.first + step - 1) / step * step; tick < visible.end; tick += step) {
        ticks.push_back(tick);
    }
    return ticks;
}

int swatchWidth(const LegendEntry& entry) {
    return static_cast<int>(std::min<std::size_t>(10 * entry.colors.size(), entry.colors.size() > 200 ? 56 : 32));
}

}  // namespace

QRect CanvasPainter::cellAreaIn(const QRect& bounds, const QFont& font, std::int64_t rows, int titleHeight) {
    const QFontMetrics metrics(font);
    const int left = metrics.height() + 10 + metrics.horizontalAdvance(countText(rows));
    return bounds.adjusted(left, titleHeight + kCanvasMargin, -kCanvasMargin, -3 * metrics.height() - 7);
}

QRect CanvasPainter::lineBelowAxis(int index) const {
    const int line = painter.fontMetrics().height();
    return {kCanvasMargin, area.bottom() + 3 + line + index * (line + 2), area.right() + 1 - kCanvasMargin, line};
}

void CanvasPainter::paintLine(const QRect& line, const QString& text, const QColor& color) const {
    painter.setPen(color);
    painter.drawText(line, Qt::AlignVCenter, painter.fontMetrics().elidedText(text, Qt::ElideRight, line.width()));
}

void CanvasPainter::paintTitle(const QString& title, const QColor& color) const {
    paintLine({kCanvasMargin, 0, area.right() + 1 - kCanvasMargin, area.top() - 2}, title, color);
}

void CanvasPainter::paintCaption(const QString& caption, const QColor& color, const QString& markName) const {
    QRect line = lineBelowAxis(1);
    if (!markName.isEmpty()) {
        const int left = line.right() - painter.fontMetrics().horizontalAdvance(markName);
        paintLine(line.adjusted(left - line.left(), 0, 2, 0), markName, theme.text);
        const QRect sample(left - 2 * kLegendGap - 12, line.center().y() - 3, 12, 8);
        paintBox(sample, Qt::DotLine, 1);
        line.setRight(sample.left() - 2 * kLegendGap);
    }
    paintLine(line, caption, color);
}

void CanvasPainter::paintCells() const {
    painter.fillRect(area, theme.card);
    if (picture.image.isNull()) {
        painter.setPen(theme.bad);
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, picture.error);
        return;
    }
    const auto& [rows, columns] = picture.tiling;
    const QRectF cells(static_cast<double>(columns.first), static_cast<double>(rows.first),
                       static_cast<double>(columns.cells()), static_cast<double>(rows.cells()));
    // Only the visible part is scaled: far into a zoom, the whole would be larger than QPainter's coordinates go.
    const QRectF shown = cells & viewport.visibleCells();
    const QTransform toPixels =
        QTransform::fromTranslate(-cells.left(), -cells.top()) *
        QTransform::fromScale(picture.image.width() / cells.width(), picture.image.height() / cells.height());
    if (!shown.isEmpty()) {
        painter.drawImage(viewport.toScreen(shown), picture.image, toPixels.mapRect(shown));
    }
    paintCellLines();
    paintCellLabels();
    const CellLayout& layout = source.layout();
    if (layout.missingAtEnd > 0) {
        const QRectF first = viewport.toScreen(Cell{layout.rows - 1, layout.columns - layout.missingAtEnd});
        const QRectF last = viewport.toScreen(Cell{layout.rows - 1, layout.columns - 1});
        painter.fillRect((first | last) & area, theme.background);
    }
}

void CanvasPainter::paintCellLines() const {
    const auto [rows, columns] = viewport.visibleTiles();
    const QSizeF size = viewport.cellSize();
    const QRectF bounds = area;
    QColor faint = theme.background;
    faint.setAlpha(110);
    for (std::int64_t row = rows.first + 1; size.height() >= kLeastCellWithLines && row < rows.end; ++row) {
        painter.fillRect(QRectF(bounds.left(), viewport.toScreen(Cell{row, 0}).top() - 0.5, bounds.width(), 1), faint);
    }
    for (std::int64_t at = columns.first + 1; size.width() >= kLeastCellWithLines && at < columns.end; ++at) {
        painter.fillRect(QRectF(viewport.toScreen(Cell{0, at}).left() - 0.5, bounds.top(), 1, bounds.height()), faint);
    }
}

void CanvasPainter::paintCellLabels() const {
    const QFontMetrics metrics = painter.fontMetrics();
    const QSizeF size = viewport.cellSize();
    const Tiling& drawn = picture.tiling;
    if (size.height() < metrics.ascent() + 2 || size.width() < metrics.height() ||
        drawn.rows.step * drawn.columns.step > 1) {
        return;
    }
    const auto [rows, columns] = viewport.visibleTiles();
    std::vector<std::pair<Cell, QString>> labels;
    for (Cell cell{rows.first, 0}; cell.row < rows.end; ++cell.row) {
        for (cell.column = columns.first; cell.column < columns.end; ++cell.column) {
            labels.emplace_back(cell, source.layout().holds(cell) ? source.label(cell) : QString());
            if (metrics.horizontalAdvance(labels.back().second) + 2 > size.width()) {
                return;
            }
        }
    }
    for (const auto& [cell, label] : labels) {
        const QPoint pixel(static_cast<int>(cell.column - drawn.columns.first),
                           static_cast<int>(cell.row - drawn.rows.first));
        if (picture.image.valid(pixel)) {
            painter.setPen(inkOn(picture.image.pixelColor(pixel)));
            painter.drawText(viewport.toScreen(cell), Qt::AlignCenter, label);
        }
    }
}

void CanvasPainter::paintAxes() const {
    const CellLayout& layout = source.layout();
    const QFontMetrics metrics = painter.fontMetrics();
    const int line = metrics.height();
    const auto [rows, columns] = viewport.visibleTiles();
    const QRectF bounds = area;
    painter.setPen(theme.mutedText);
    for (const std::int64_t row : axisTicks(rows, viewport.cellSize().height(), 1.4 * line)) {
        const double y = viewport.toScreen(Cell{row, 0}).center().y();
        if (y >= bounds.top() && y <= bounds.bottom()) {
            const double top =
                std::clamp(y - line / 2.0, bounds.top() - 3, std::max(bounds.top(), bounds.bottom() - line));
            painter.drawLine(QLineF(bounds.left() - 3, y, bounds.left() - 1, y));
            painter.drawText(QRectF(0, top, bounds.left() - 5, line), Qt::AlignRight, countText(row));
        }
    }
    const int widest = metrics.horizontalAdvance(countText(columns.end));
    for (const std::int64_t column : axisTicks(columns, viewport.cellSize().width(), widest + 14)) {
        const double x = viewport.toScreen(Cell{0, column}).center().x();
        if (x >= bounds.left() && x + widest / 2.0 <= bounds.right() + 6) {
            painter.drawLine(QLineF(x, bounds.bottom(), x, bounds.bottom() + 2));
            painter.drawText(QRectF(x - widest, bounds.bottom() + 2, 2 * widest, line), Qt::AlignHCenter,
                             countText(column));
        }
    }
    painter.save();
    painter.rotate(-90);
    painter.drawText(QRectF(-bounds.bottom(), 2, bounds.height(), line), Qt::AlignCenter,
                     metrics.elidedText(layout.rowTitle, Qt::ElideRight, area.height()));
    painter.restore();
}

void CanvasPainter::paintLegend() const {
    const QFontMetrics metrics = painter.fontMetrics();
    const QRect line = lineBelowAxis(0);
    std::vector<LegendEntry> entries = CellColors(source.layout(), picture.range, theme).legend();
    if (picture.hasNan) {
        entries.push_back({{}, {theme.nan}, "NaN"});
    }
    if (picture.hasInfinity) {
        entries.push_back({{}, {theme.infinity}, "Inf"});
    }
    painter.setPen(theme.mutedText);
    int right = line.right();
    const auto writeLeftward = [&](const QString& text) {
        right -= metrics.horizontalAdvance(text);
        painter.drawText(line.adjusted(right - line.left(), 0, 2, 0), Qt::AlignVCenter, text);
        right -= kLegendGap;
    };
    for (const auto& entry : std::views::reverse(entries)) {
        writeLeftward(entry.after);
        QImage swatch(static_cast<int>(entry.colors.size()), 1, QImage::Format_RGB32);
        for (int x = 0; x < swatch.width(); ++x) {
            swatch.setPixelColor(x, 0, entry.colors[x]);
        }
        right -= swatchWidth(entry);
        painter.drawImage(QRect(right, line.center().y() - 4, swatchWidth(entry), 10), swatch);
        right -= kLegendGap;
        writeLeftward(entry.before);
    }
    const auto fits = [&](const QString& text) { return metrics.horizontalAdvance(text) <= right - line.left(); };
    const QString columnTitle = source.layout().columnTitle + " →";
    if (fits(source.layout().legendTitle)) {
        painter.setPen(theme.text);
        writeLeftward(source.layout().legendTitle);
    }
    if (fits(columnTitle)) {
        painter.setPen(theme.mutedText);
        painter.drawText(line, Qt::AlignVCenter, columnTitle);
    }
}

void CanvasPainter::paintOutline(Cell cell, Qt::PenStyle style, double width) const {
    const QRectF exact = viewport.toScreen(cell);
    const QRectF bounds = area;
    if (!exact.intersects(bounds)) {
        return;
    }
    // A box that is larger than its cell moves inward at an edge, clear of the title and the axes.
    const QRectF shown = exact & bounds;
    QRectF box({}, shown.size().expandedTo({kLeastOutline, kLeastOutline}));
    box.moveCenter(shown.center());
    box.moveLeft(std::max(bounds.left(), std::min(box.left(), bounds.right() - box.width())));
    box.moveTop(std::max(bounds.top(), std::min(box.top(), bounds.bottom() - box.height())));
    paintBox(box, style, width);
}

void CanvasPainter::paintBox(const QRectF& box, Qt::PenStyle style, double width) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::black, width + 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(box);
    painter.setPen(QPen(Qt::white, width, style, Qt::FlatCap, Qt::MiterJoin));
    painter.drawRect(box);
    painter.restore();
}

}  // namespace quantlens
