#include "widgets/base/indicator_style.h"

#include <QAbstractButton>
#include <QApplication>
#include <QProxyStyle>
#include <QStyleOption>

#include "widgets/base/theme.h"

namespace quantlens {
namespace {

/// Fusion outlines an indicator with a darker shade of the window's colour, so it is told of a lighter window.
class OutlinedIndicatorStyle : public QProxyStyle {
public:
    explicit OutlinedIndicatorStyle(QObject* parent) : QProxyStyle(QApplication::style()->name()) { setParent(parent); }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
        if (button == nullptr || !Theme(option->palette).dark) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            return;
        }
        QStyleOptionButton lighter = *button;
        lighter.palette.setColor(QPalette::Window, option->palette.color(QPalette::Text));
        QProxyStyle::drawPrimitive(element, &lighter, painter, widget);
    }
};

}  // namespace

void outlineIndicator(QAbstractButton& button) {
    button.setStyle(new OutlinedIndicatorStyle(&button));
}

}  // namespace quantlens
