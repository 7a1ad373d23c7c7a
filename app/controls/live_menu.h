#pragma once

#include <QMenu>

#include <functional>

namespace quantlens {

/// Refills the menu each time it opens, so that it is never out of date.
inline void fillWhenShown(QMenu& menu, const std::function<void(QMenu&)>& fill) {
    menu.setToolTipsVisible(true);
    QObject::connect(&menu, &QMenu::aboutToShow, &menu, [&menu, fill] {
        menu.clear();
        qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        fill(menu);
    });
}

}  // namespace quantlens
