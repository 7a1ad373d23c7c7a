#include "app/controls/menu_box.h"

#include <QStyleOptionComboBox>
#include <QStylePainter>

#include "app/controls/live_menu.h"

namespace quantlens {

MenuBox::MenuBox(const std::function<void(QMenu&)>& fill) {
    setMenu(new QMenu(this));
    fillWhenShown(*menu(), fill);
}

QStyleOptionComboBox MenuBox::look() const {
    constexpr int kMostCharacters = 24;
    QStyleOptionComboBox option;
    option.initFrom(this);
    option.currentText = fontMetrics().elidedText(text().replace("&&", "&"), Qt::ElideRight,
                                                  kMostCharacters * fontMetrics().averageCharWidth());
    return option;
}

QSize MenuBox::sizeHint() const {
    const QStyleOptionComboBox option = look();
    const QSize words(fontMetrics().horizontalAdvance(option.currentText) + 4, fontMetrics().height() + 2);
    return style()->sizeFromContents(QStyle::CT_ComboBox, &option, words, this);
}

void MenuBox::paintEvent(QPaintEvent* /*event*/) {
    QStylePainter painter(this);
    painter.setPen(palette().color(QPalette::ButtonText));
    painter.drawComplexControl(QStyle::CC_ComboBox, look());
    painter.drawControl(QStyle::CE_ComboBoxLabel, look());
}

}  // namespace quantlens
