#include "app/controls/spotlight.h"

#include <QEvent>
#include <QPainter>
#include <QTimer>

#include "widgets/base/theme.h"

namespace quantlens {

Spotlight::Spotlight(QWidget& target) {
    constexpr int kShownMilliseconds = 4000;
    qDeleteAll(target.window()->findChildren<Spotlight*>());
    setParent(&target);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setGeometry(target.rect());
    target.installEventFilter(this);
    QTimer::singleShot(kShownMilliseconds, this, &QObject::deleteLater);
    show();
}

void Spotlight::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Theme(palette()).warning, 3));
    painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 1.5, -1.5, -1.5), 5, 5);
}

bool Spotlight::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        setGeometry(parentWidget()->rect());
    }
    return false;
}

}  // namespace quantlens
