#include "app/window/menus.h"

#include <QCoreApplication>
#include <QInputDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QRegularExpression>

#include "app/controls/live_menu.h"
#include "app/controls/sight.h"
#include "app/window/main_window.h"
#include "app/window/session.h"
#include "core/io/sample_model.h"
#include "widgets/base/file_text.h"
#include "widgets/base/text.h"
#include "widgets/inspector/block_inspector.h"

namespace quantlens {
namespace {

class MenuBuilder {
    Q_DECLARE_TR_FUNCTIONS(MenuBuilder)

public:
    explicit MenuBuilder(MainWindow& window)
        : window_(window), session_(window.session()), workspace_(session_.workspace) {}

    void addFileMenu();
    void addEditMenu();
    void addRunMenu();
    void addGoMenu();
    void addViewMenu();
    void addHelpMenu();

private:
    /// What an action needs before it is enabled.
    enum class Needs : std::uint8_t { Nothing, File, Weight, Run, Divergence, Kernel, Work };

    static bool isMet(Needs needs, Session& session);
    void begin(const QString& title) { menu_ = window_.menuBar()->addMenu(title); }
    QAction* add(const QString& text, const QKeySequence& keys, Needs needs, const std::function<void()>& act);
    void addPanel(const QString& text, const QKeySequence& keys, Panel panel);
    /// A submenu that is filled each time it opens.
    void addLiveMenu(const QString& title, void (*fill)(QMenu&, MainWindow&));

    MainWindow& window_;
    Session& session_;
    Workspace& workspace_;
    QMenu* menu_ = nullptr;
};

void fillRecentFiles(QMenu& menu, MainWindow& window) {
    const QStringList files = window.preferences().recentFiles();
    for (const QString& file : files) {
        menu.addAction(nameText(file.toStdString()).replace('&', "&&"), &window,
                       [&window, file] { window.workspace().open(toPath(file)); });
    }
    menu.addSeparator();
    menu.addAction(QMenu::tr("&Clear This List"), &window, [&window] { window.preferences().clearRecentFiles(); })
        ->setEnabled(!files.isEmpty());
}

void fillViewsToSave(QMenu& menu, MainWindow& window) {
    for (View* view : window.findChildren<View*>()) {
        if (isInSight(*view) && !view->isEmpty()) {
            view->addActionsTo(*menu.addMenu(view->accessibleName()));
        }
    }
    if (menu.isEmpty()) {
        menu.addAction(QMenu::tr("No grid, map or plot is showing"))->setEnabled(false);
    }
}

void fillAppearances(QMenu& menu, MainWindow& window) {
    const QStringList titles{QMenu::tr("Follow the &System"), QMenu::tr("&Light"), QMenu::tr("&Dark")};
    for (const Named<Appearance>& row : kAppearances) {
        QAction* action = menu.addAction(titles[static_cast<int>(row.value)], &window, [&window, chosen = row.value] {
            window.preferences().setAppearance(chosen);
            window.colors().choose(chosen);
        });
        action->setCheckable(true);
        action->setChecked(window.colors().chosen() == row.value);
    }
}

void askForBlock(MainWindow& window) {
    const BlockGrid grid = window.workspace().weight()->grid();
    auto* dialog = new QInputDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QMenu::tr("Go to Block"));
    dialog->setLabelText(
        QMenu::tr("Output row (0 to %1), and input block (0 to %2):").arg(grid.rows - 1).arg(grid.blocksPerRow - 1));
    QObject::connect(dialog, &QInputDialog::textValueSelected, &window, [&window, grid](const QString& text) {
        const auto match = QRegularExpression(R"(^[\s(\[]*(\d{1,18})[\s,;]+(\d{1,18})[\s)\]]*$)").match(text);
        const BlockIndex block{match.captured(1).toLongLong(), match.captured(2).toLongLong()};
        if (match.hasMatch() && block.row < grid.rows && block.block < grid.blocksPerRow) {
            window.workspace().selectBlock(block);
        } else {
            emit window.workspace().failed(
                QMenu::tr("This weight has no block “%1”.").arg(text),
                QMenu::tr("Give two numbers, up to %1, %2.").arg(grid.rows - 1).arg(grid.blocksPerRow - 1));
        }
    });
    dialog->open();
}

bool MenuBuilder::isMet(Needs needs, Session& session) {
    Workspace& workspace = session.workspace;
    const RunPtr& record = workspace.selection().run;
    switch (needs) {
        case Needs::File:
            return !workspace.model().path().empty();
        case Needs::Weight:
            return workspace.weight() != nullptr;
        case Needs::Run:
            return record != nullptr;
        case Needs::Divergence:
            return record && record->run.verdict.diverged > 0;
        case Needs::Kernel:
            return session.kernels.kernel().has_value();
        case Needs::Work:
            return workspace.jobs().busy();
        default:
            return true;
    }
}

QAction* MenuBuilder::add(const QString& text, const QKeySequence& keys, Needs needs,
                          const std::function<void()>& act) {
    QAction* action = menu_->addAction(text, keys, &window_, act);
    const auto refresh = [action, needs, &session = session_] { action->setEnabled(isMet(needs, session)); };
    if (needs == Needs::Work) {
        QObject::connect(&workspace_.jobs(), &Jobs::changed, action, refresh);
    } else if (needs == Needs::Kernel) {
        QObject::connect(&session_.kernels, &KernelSession::changed, action, refresh);
    } else if (needs != Needs::Nothing) {
        // A new model or weight selects a run too, if only a null one.
        QObject::connect(&workspace_, &Workspace::runSelected, action, refresh);
    }
    refresh();
    return action;
}

void MenuBuilder::addPanel(const QString& text, const QKeySequence& keys, Panel panel) {
    add(text, keys, Needs::Nothing, [&window = window_, panel] { window.focusOn(panel); });
}

void MenuBuilder::addLiveMenu(const QString& title, void (*fill)(QMenu&, MainWindow&)) {
    fillWhenShown(*menu_->addMenu(title), [fill, &window = window_](QMenu& menu) { fill(menu, window); });
}

void MenuBuilder::addFileMenu() {
    Session* const session = &session_;
    begin(tr("&File"));
    add(tr("&Open…"), QKeySequence::Open, Needs::Nothing, [session] { session->imports.askForModel(); });
    addLiveMenu(tr("Open &Recent"), fillRecentFiles);
    add(tr("Open Raw &Dump…"), tr("Ctrl+Shift+O"), Needs::Nothing, [session] { session->imports.askForRawDump(); });
    add(tr("Open the Sa&mple"), {}, Needs::Nothing, [session] { session->workspace.setModel(sampleModel()); });
    add(tr("Re&load"), tr("Ctrl+R"), Needs::File, [session] { session->workspace.reload(); });
    menu_->addSeparator();
    add(tr("&Save Weight as GGUF…"), QKeySequence::Save, Needs::Weight, [session] { session->exports.saveWeight(); });
    addLiveMenu(tr("Save a &View"), fillViewsToSave);
    add(tr("&Export Report…"), tr("Ctrl+E"), Needs::Run, [session] { session->exports.saveReport(); });
    add(tr("Export &Case…"), tr("Ctrl+Shift+E"), Needs::Run, [session] { session->exports.saveCase(); });
    menu_->addSeparator();
    add(tr("&Quit"), tr("Ctrl+Q"), Needs::Nothing, [&window = window_] { window.close(); });
}

void MenuBuilder::addEditMenu() {
    BlockInspector* const inspector = &window_.inspector();
    begin(tr("&Edit"));
    add(tr("Copy as &Command"), tr("Ctrl+Shift+C"), Needs::Run,
        [&session = session_] { session.exports.copyCommand(); });
    add(tr("Copy Block as &Hex"), {}, Needs::Weight, [inspector] { inspector->copyAsHex(); });
    add(tr("Copy Block as C &Array"), {}, Needs::Weight, [inspector] { inspector->copyAsCArray(); });
    menu_->addSeparator();
    addPanel(tr("&Find Tensor"), QKeySequence::Find, Panel::Tensors);
}

void MenuBuilder::addRunMenu() {
    Session* const session = &session_;
    MainWindow* const window = &window_;
    begin(tr("&Run"));
    add(tr("&Run"), {}, Needs::Weight, [session] {
        session->workspace.run();
    })->setShortcuts({tr("F5"), tr("Ctrl+Return")});
    add(tr("Run &All Kernels"), tr("Shift+F5"), Needs::Weight,
        [session] { session->workspace.runAllKernels(session->kernels.kernel()); });
    add(tr("Audit the &Model"), tr("F6"), Needs::Nothing, [window] { window->startAudit(); });
    add(tr("Ca&ncel"), tr("Esc"), Needs::Work, [session] { session->workspace.jobs().cancelAll(); });
    menu_->addSeparator();
    add(tr("Load Acti&vation…"), {}, Needs::Weight, [session] { session->imports.askForActivation(); });
    add(tr("&Compare with Another Engine…"), tr("Ctrl+D"), Needs::Weight,
        [session] { session->imports.askForComparison(); });
    menu_->addSeparator();
    add(tr("Load &Kernel…"), tr("Ctrl+K"), Needs::Nothing, [session] { session->imports.askForKernel(); });
    add(tr("Check Kernel A&gain"), tr("Ctrl+Shift+K"), Needs::Kernel, [session] { session->kernels.checkAgain(); });
    add(tr("&Unload Kernel"), {}, Needs::Kernel, [session] { session->kernels.unload(); });
    menu_->addSeparator();
    add(tr("C&lear Runs"), {}, Needs::Nothing,
        [session] { session->workspace.runs().removeIf([](const RunRecord&) { return true; }); });
}

void MenuBuilder::addGoMenu() {
    MainWindow* const window = &window_;
    const auto showing = [window](const std::function<void(Workspace&)>& move) {
        return [window, move] {
            move(window->workspace());
            window->reveal(Panel::Divergence);
            window->reveal(Panel::History);
        };
    };
    begin(tr("&Go"));
    add(tr("&Next Divergence"), tr("F8"), Needs::Divergence, showing([](Workspace& in) { in.selectNextDivergence(); }));
    add(tr("&Previous Divergence"), tr("Shift+F8"), Needs::Divergence,
        showing([](Workspace& in) { in.selectNextDivergence(true); }));
    add(tr("&Worst Output"), tr("F9"), Needs::Run, showing(&Workspace::selectWorstCell));
    add(tr("&Block…"), tr("Ctrl+G"), Needs::Weight, [window] { askForBlock(*window); });
}

void MenuBuilder::addViewMenu() {
    begin(tr("&View"));
    addPanel(tr("Block &Grids"), tr("Ctrl+1"), Panel::Grids);
    addPanel(tr("&Kernels"), tr("Ctrl+2"), Panel::Kernels);
    addPanel(tr("&Audit"), tr("Ctrl+3"), Panel::Audit);
    addPanel(tr("&Benchmark"), tr("Ctrl+4"), Panel::Benchmark);
    menu_->addSeparator();
    addPanel(tr("R&un Bar"), tr("Alt+1"), Panel::RunBar);
    addPanel(tr("Di&vergence Map"), tr("Alt+2"), Panel::Divergence);
    addPanel(tr("&Error Plots"), tr("Alt+3"), Panel::Plots);
    addPanel(tr("Time &per Kernel"), tr("Alt+4"), Panel::Times);
    addPanel(tr("&Runs"), tr("Alt+5"), Panel::Runs);
    menu_->addSeparator();
    addPanel(tr("&Tensors"), {}, Panel::Tensors);
    addPanel(tr("&Metadata"), tr("Alt+6"), Panel::Metadata);
    addPanel(tr("Block &Inspector"), tr("Alt+7"), Panel::Inspector);
    addPanel(tr("Output &History"), tr("Alt+8"), Panel::History);
    addPanel(tr("&Diagnosis"), tr("Alt+9"), Panel::Diagnosis);
    menu_->addSeparator();
    addLiveMenu(tr("&Colours"), fillAppearances);
    add(tr("&Full Screen"), tr("F11"), Needs::Nothing,
        [&window = window_] { window.setWindowState(window.windowState() ^ Qt::WindowFullScreen); });
    QAction* lock = menu_->addAction(tr("L&ock Panels"), &window_, [&window = window_](bool locked) {
        window.preferences().setPanelsLocked(locked);
        window.docks().setLocked(locked);
    });
    lock->setCheckable(true);
    lock->setChecked(window_.preferences().panelsLocked());
    add(tr("Reset &Layout"), {}, Needs::Nothing, [&window = window_] { window.resetLayout(); });
}

void MenuBuilder::addHelpMenu() {
    begin(tr("&Help"));
    addPanel(tr("&Lessons"), tr("F1"), Panel::Lessons);
    add(tr("&About QuantLens"), {}, Needs::Nothing, [&window = window_] {
        QMessageBox::about(&window, tr("About QuantLens"),
                           tr("<h3>QuantLens %1</h3><p>A debugger for quantized matmul kernels: where the bytes are, "
                              "which kernel read them, and where and why the result is wrong.</p><p>The application is "
                              "under the GNU GPL, version 3 or later, and comes with no warranty. Its kernel library "
                              "is under the MIT licence. It uses Qt and QCustomPlot.</p>")
                               .arg(QUANTLENS_VERSION));
    });
}

}  // namespace

void buildMenus(MainWindow& window) {
    MenuBuilder menus(window);
    menus.addFileMenu();
    menus.addEditMenu();
    menus.addRunMenu();
    menus.addGoMenu();
    menus.addViewMenu();
    menus.addHelpMenu();
}

}  // namespace quantlens
