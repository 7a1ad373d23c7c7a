#include "app/controls/elided_label.h"

#include <QPainter>

#include "widgets/base/text.h"

namespace quantlens {

ElidedLabel::ElidedLabel(QWidget* parent) : QWidget(parent) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void ElidedLabel::setText(const QString& lead, const QString& rest) {
    lead_ = lead;
    rest_ = rest;
    setAccessibleName((lead + ' ' + rest).trimmed());
    setToolTip(plainTooltip(text()));
    update();
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    constexpr int kGap = 8;
    QPainter painter(this);
    QRect room = rect().adjusted(4, 0, 0, 0);
    const auto draw = [&](const QString& words, Qt::TextElideMode mode) {
        const QString shown = painter.fontMetrics().elidedText(words, mode, room.width());
        painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine, shown);
        room.adjust(shown.isEmpty() ? 0 : painter.fontMetrics().horizontalAdvance(shown) + kGap, 0, 0, 0);
    };
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    draw(lead_, Qt::ElideMiddle);
    painter.setFont(font());
    draw(rest_, Qt::ElideRight);
}

}  // namespace quantlens
