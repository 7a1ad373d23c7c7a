#include "app/controls/flow_layout.h"

#include <QBoxLayout>
#include <QLabel>

#include "widgets/base/text.h"

namespace quantlens {

QLayoutItem* FlowLayout::takeAt(int index) {
    QLayoutItem* item = itemAt(index);
    std::erase(items_, item);
    return item;
}

QSize FlowLayout::minimumSize() const {
    QSize size(0, 0);
    for (const QLayoutItem* item : items_) {
        size = size.expandedTo(item->sizeHint());
    }
    return size;
}

void FlowLayout::setGeometry(const QRect& rect) {
    QLayout::setGeometry(rect);
    flow(rect, true);
}

int FlowLayout::flow(const QRect& rect, bool moveItems) const {
    constexpr int kItemGap = 12;
    constexpr int kLineGap = 4;
    const int lineHeight = minimumSize().height();
    QPoint at = rect.topLeft();
    for (QLayoutItem* item : items_) {
        int width = item->sizeHint().width();
        // The last item gives up some width, if it can, before it takes a line of its own.
        if (const int room = rect.right() + 1 - at.x(); item == items_.back() && room >= item->minimumSize().width()) {
            width = std::min(width, room);
        }
        if (at.x() > rect.left() && at.x() + width > rect.right() + 1) {
            at = {rect.left(), at.y() + lineHeight + kLineGap};
        }
        if (moveItems) {
            item->setGeometry({at, QSize(width, lineHeight)});
        }
        at.rx() += item->isEmpty() ? 0 : width + kItemGap;
    }
    return at.y() + lineHeight - rect.top();
}

QWidget* captioned(const QString& caption, QWidget* control, const QString& definition) {
    auto* pair = new QWidget;
    auto* label = plainLabel(caption);
    label->setBuddy(control);
    pair->setToolTip(plainTooltip(definition));
    control->setToolTip(pair->toolTip());
    control->setAccessibleName(QString(caption).remove('&'));
    control->setAccessibleDescription(definition);

    auto* row = new QHBoxLayout(pair);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(4);
    row->addWidget(label);
    row->addWidget(control);
    return pair;
}

}  // namespace quantlens
