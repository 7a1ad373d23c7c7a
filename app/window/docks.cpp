#include "app/window/docks.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QMainWindow>
#include <QTabWidget>

#include "widgets/base/text.h"

namespace quantlens {

Docks::Docks(QMainWindow& window) : window_(window) {
    window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.setDocumentMode(true);
}

void Docks::add(Panel panel, const QString& title, QWidget* content) {
    auto* dock = new QDockWidget(title, &window_);
    dock->setObjectName(toQString(nameIn(kPanels, panel)));
    dock->setWidget(content);
    docks_[panel] = dock;
}

QDockWidget* Docks::find(Panel panel) const {
    return docks_.contains(panel) ? docks_.at(panel) : nullptr;
}

void Docks::raise(Panel panel) const {
    // Qt picks the tab when the stacking order changes, which it does not for a dock that was raised while hidden.
    find(panel)->lower();
    find(panel)->raise();
}

void Docks::arrange() {
    using enum Panel;
    for (const auto& [panel, dock] : docks_) {
        dock->setFloating(false);
        window_.removeDockWidget(dock);
    }
    window_.addDockWidget(Qt::LeftDockWidgetArea, find(Tensors));
    window_.tabifyDockWidget(find(Tensors), find(Metadata));
    window_.tabifyDockWidget(find(Metadata), find(Lessons));
    window_.addDockWidget(Qt::RightDockWidgetArea, find(Inspector));
    window_.addDockWidget(Qt::RightDockWidgetArea, find(History));
    window_.tabifyDockWidget(find(History), find(Diagnosis));
    for (const auto& [panel, dock] : docks_) {
        dock->show();
    }
    raise(Tensors);
    raise(History);
    const QSize percent = window_.size() / 100;
    window_.resizeDocks({find(Tensors), find(Inspector)}, {18 * percent.width(), 22 * percent.width()}, Qt::Horizontal);
    window_.resizeDocks({find(Inspector), find(History)}, {55 * percent.height(), 39 * percent.height()}, Qt::Vertical);
}

void Docks::setLocked(bool locked) {
    for (const auto& [panel, dock] : docks_) {
        const QWidget* old = dock->titleBarWidget();
        QWidget* nothing = nullptr;
        if (locked && !dock->isFloating()) {
            nothing = new QWidget;
            (new QHBoxLayout(nothing))->setContentsMargins({});
        }
        dock->setTitleBarWidget(nothing);
        delete old;
    }
}

}  // namespace quantlens
