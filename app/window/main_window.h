#pragma once

#include <QMainWindow>

#include <map>
#include <memory>
#include <string>

#include "app/window/docks.h"
#include "app/window/preferences.h"
#include "app/window/window_host.h"

class QTabWidget;

namespace quantlens {

class Banner;
class BlockInspector;
class MatmulPage;
struct Session;

/// Arranges the pages and the docks around one workspace. It starts empty.
class MainWindow : public QMainWindow, public WindowHost {
    Q_OBJECT

public:
    explicit MainWindow(Preferences preferences = Preferences());
    ~MainWindow() override;

    [[nodiscard]] Workspace& workspace() override;
    [[nodiscard]] BlockGrids& grids() override;
    void reveal(Panel panel) override;
    void pointAt(Panel panel) override;
    void addResultTab(QWidget* view, const QString& title) override;

    [[nodiscard]] Session& session() const { return *session_; }
    [[nodiscard]] Preferences& preferences() { return preferences_; }
    [[nodiscard]] Docks& docks() { return docks_; }
    [[nodiscard]] BlockInspector& inspector() const { return *inspector_; }
    /// Makes a page that has not been needed yet.
    [[nodiscard]] QWidget& widgetOf(Panel panel);

    /// Reveals a panel, and moves the keyboard there.
    void focusOn(Panel panel);
    /// Throws an Error that lists the lessons if there is no such id.
    void startLesson(const std::string& id);
    void startAudit();
    void resetLayout();
    /// Waits for all work and all drawing, as a screenshot or a test must.
    void settle();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildPages();
    void buildDocks();
    [[nodiscard]] QWidget* makePage(Panel panel);
    void followWorkspace();
    void showModel();
    void restoreLayout();

    Preferences preferences_;
    std::unique_ptr<Session> session_;
    Banner* error_;
    Banner* problems_;
    Banner* changed_;
    QTabWidget* pages_;
    MatmulPage* matmul_;
    BlockInspector* inspector_;
    std::map<Panel, QWidget*> panels_;
    Docks docks_{*this};
};

}  // namespace quantlens
