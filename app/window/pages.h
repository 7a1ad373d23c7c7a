#pragma once

#include <QTabWidget>

#include <map>

#include "app/workspace/panel.h"

namespace quantlens {

class MatmulPage;
struct Session;

/// The tabs in the middle of the window, and the panels on them.
class Pages : public QTabWidget {
    Q_OBJECT

public:
    explicit Pages(Session& session);

    [[nodiscard]] MatmulPage& matmul() const { return *matmul_; }
    /// For a panel that is not docked. It makes a page that has not been needed yet.
    [[nodiscard]] QWidget& widgetOf(Panel panel);
    /// Brings the tabs that hold such a panel to the front.
    void reveal(Panel panel);

private:
    [[nodiscard]] QWidget* makePage(Panel panel);

    Session& session_;
    MatmulPage* matmul_;
    std::map<Panel, QWidget*> panels_;
};

}  // namespace quantlens
