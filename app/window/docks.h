#pragma once

#include <QString>

#include <map>

#include "app/workspace/panel.h"

class QDockWidget;
class QMainWindow;

namespace quantlens {

/// The panels on either side of the pages.
class Docks {
public:
    explicit Docks(QMainWindow& window);

    void add(Panel panel, const QString& title, QWidget* content);
    /// Null for a panel that is not docked.
    [[nodiscard]] QDockWidget* find(Panel panel) const;
    /// Brings it to the front of its tabs, unless the user has closed it.
    void raise(Panel panel) const;

    /// Shows them all where they first were, sized for the window as it is now.
    void arrange();
    /// Locked panels have no title bars, which would only repeat their tabs, and so cannot be moved or closed.
    void setLocked(bool locked);

private:
    QMainWindow& window_;
    std::map<Panel, QDockWidget*> docks_;
};

}  // namespace quantlens
