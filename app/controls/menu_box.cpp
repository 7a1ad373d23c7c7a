#include "app/controls/menu_box.h"

#include <QStyleOptionComboBox>
#include <QStylePainter>

#include "app/controls/live_menu.h"

namespace quantlens {

MenuBox::MenuBox(const std::function<void(QMenu&)>& fill) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setMenu(new QMenu(this));
    fillWhenShown(*menu(), fill);
}

QString MenuBox::words() const {
    return text().replace("&&", "&");
}

QSize MenuBox::sizeFor(int mostCharacters) const {
    QStyleOptionComboBox option;
    option.initFrom(this);
    const int width =
        std::min(fontMetrics().horizontalAdvance(words()), mostCharacters * fontMetrics().averageCharWidth());
    return style()->sizeFromContents(QStyle::CT_ComboBox, &option, {width + 4, fontMetrics().height() + 2}, this);
}

void MenuBox::paintEvent(QPaintEvent* /*event*/) {
    QStyleOptionComboBox option;
    option.initFrom(this);
    const QRect field = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
    option.currentText = fontMetrics().elidedText(words(), Qt::ElideRight, field.width());
    QStylePainter painter(this);
    painter.setPen(palette().color(QPalette::ButtonText));
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

}  // namespace quantlens
