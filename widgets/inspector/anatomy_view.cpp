#include "widgets/inspector/anatomy_view.h"

#include <QMouseEvent>

#include <algorithm>

#include "widgets/inspector/anatomy_painter.h"

namespace quantlens {

AnatomyView::AnatomyView(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("The block's bytes, fields and weights"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void AnatomyView::setAnatomy(std::shared_ptr<const BlockAnatomy> anatomy) {
    anatomy_ = std::move(anatomy);
    layOut();
    setSelectedElement(selected_);
}

void AnatomyView::setSelectedElement(std::optional<int> element) {
    const bool exists = anatomy_ && element && *element >= 0 && *element < anatomy_->format().blockSize;
    selected_ = exists ? element : std::nullopt;
    lightSelection();
}

void AnatomyView::layOut() {
    layout_ = anatomy_ ? AnatomyLayout(*anatomy_, font(), width()) : AnatomyLayout();
    setMinimumHeight(layout_.height);
    update();
}

void AnatomyView::light(Highlight highlight) {
    lit_ = std::move(highlight);
    setAccessibleDescription(lit_.words);
    update();
    emit litChanged();
}

void AnatomyView::lightSelection() {
    light(anatomy_ ? highlightOfWeight(*anatomy_, selected_) : Highlight());
}

void AnatomyView::select(int element) {
    setSelectedElement(element);
    emit elementSelected(element);
}

std::optional<Highlight> AnatomyView::highlightAt(QPointF point) const {
    for (const AnatomyTable& table : layout_.tables) {
        const std::optional<int> index = table.indexAt(point);
        if (!index) {
            continue;
        }
        if (table.kind == AnatomyTable::Kind::Bytes) {
            return highlightOfItems(*anatomy_, anatomy_->itemsAt(layout_.bitAt(*index, point.x())));
        }
        return table.kind == AnatomyTable::Kind::Items ? highlightOfItems(*anatomy_, {{table.field, *index}})
                                                       : highlightOfWeight(*anatomy_, index);
    }
    return std::nullopt;
}

void AnatomyView::paintEvent(QPaintEvent* event) {
    const Theme theme(palette());
    QPainter painter(this);
    painter.fillRect(rect(), theme.background);
    if (anatomy_) {
        AnatomyPainter{painter, theme, *anatomy_, layout_, lit_}.paint(event->rect());
    }
}

void AnatomyView::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void AnatomyView::mouseMoveEvent(QMouseEvent* event) {
    if (const std::optional<Highlight> pointed = highlightAt(event->position())) {
        light(*pointed);
    } else {
        lightSelection();
    }
}

void AnatomyView::mousePressEvent(QMouseEvent* event) {
    const std::optional<Highlight> pointed = highlightAt(event->position());
    for (int element = 0; pointed && element < kMaxBlockSize; ++element) {
        if (pointed->weights[element]) {
            select(element);
            return;
        }
    }
}

void AnatomyView::leaveEvent(QEvent* /*event*/) {
    lightSelection();
}

void AnatomyView::keyPressEvent(QKeyEvent* event) {
    if (!anatomy_ || event->key() < Qt::Key_Left || event->key() > Qt::Key_Down) {
        QWidget::keyPressEvent(event);
        return;
    }
    const int row = layout_.weightsTable().columns;
    const int step = std::array{-1, -row, 1, row}[event->key() - Qt::Key_Left];
    select(selected_ ? std::clamp(*selected_ + step, 0, anatomy_->format().blockSize - 1) : 0);
}

}  // namespace quantlens
