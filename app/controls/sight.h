#pragma once

#include <QWidget>

namespace quantlens {

/// A dock behind another's tab counts as visible, because Qt only moves it out of the window.
inline bool isInSight(const QWidget& widget) {
    const QWidget* window = widget.window();
    return widget.isVisible() && window->rect().intersects({widget.mapTo(window, QPoint()), widget.size()});
}

}  // namespace quantlens
