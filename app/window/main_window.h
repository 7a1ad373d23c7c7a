#pragma once

#include <QMainWindow>

#include <memory>
#include <string>

#include "app/lessons/window_host.h"
#include "app/window/colors.h"
#include "app/window/docks.h"
#include "app/window/preferences.h"

namespace quantlens {

class BlockInspector;
class Pages;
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
    void stopPointing() override;
    void addResultTab(QWidget* view, const QString& title) override;

    [[nodiscard]] Session& session() const { return *session_; }
    [[nodiscard]] Preferences& preferences() { return preferences_; }
    [[nodiscard]] Colors& colors() { return colors_; }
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
    void buildCentre();
    void buildDocks();
    void followWorkspace();
    void showModel();
    void restoreLayout();

    Preferences preferences_;
    std::unique_ptr<Session> session_;
    Pages* pages_;
    BlockInspector* inspector_;
    Colors colors_;
    Docks docks_{*this};
};

}  // namespace quantlens
