#pragma once

#include <QString>

#include "app/workspace/panel.h"

class QWidget;

namespace quantlens {

class BlockGrids;
class Workspace;

/// What the main window offers to the lessons, which steer it.
class WindowHost {
public:
    virtual ~WindowHost() = default;

    [[nodiscard]] virtual Workspace& workspace() = 0;
    [[nodiscard]] virtual BlockGrids& grids() = 0;
    /// Brings the panel's page, tab or dock to the front.
    virtual void reveal(Panel panel) = 0;
    /// Reveals it, and frames it for a few seconds.
    virtual void pointAt(Panel panel) = 0;
    virtual void stopPointing() = 0;
    /// Adds a tab beside the divergence map, for a view that only a lesson needs, and brings it to the front. The
    /// window owns the view, and deleting it removes the tab.
    virtual void addResultTab(QWidget* view, const QString& title) = 0;
};

}  // namespace quantlens
