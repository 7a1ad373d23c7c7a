#include "app/window/main_window.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QStatusBar>

#include "app/controls/banner.h"
#include "app/controls/job_status.h"
#include "app/controls/spotlight.h"
#include "app/lessons/lessons_panel.h"
#include "app/pages/kernels_page.h"
#include "app/pages/matmul_page.h"
#include "app/panels/diagnosis_panel.h"
#include "app/panels/metadata_panel.h"
#include "app/panels/result_tabs.h"
#include "app/panels/run_bar.h"
#include "app/panels/run_table.h"
#include "app/panels/selection_links.h"
#include "app/panels/tensor_panel.h"
#include "app/panels/weight_header.h"
#include "app/window/menus.h"
#include "app/window/session.h"
#include "app/workspace/file_text.h"
#include "widgets/block_grids.h"
#include "widgets/dispatch_path.h"
#include "widgets/history_view.h"
#include "widgets/inspector/block_inspector.h"
#include "widgets/text.h"

namespace quantlens {
namespace {

/// The pages after the first, in the order of their tabs.
constexpr std::array kLaterPages{Panel::Kernels, Panel::Audit, Panel::Benchmark};
/// Raise it when docks change, so that a layout saved by an older version is not applied.
constexpr int kLayoutVersion = 1;
constexpr int kMessageMilliseconds = 8000;

std::vector<std::filesystem::path> localFilesIn(const QMimeData& data) {
    std::vector<std::filesystem::path> files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            files.push_back(toPath(url.toLocalFile()));
        }
    }
    return files;
}

}  // namespace

MainWindow::MainWindow(Preferences preferences)
    : preferences_(std::move(preferences)),
      session_(std::make_unique<Session>(*this)),
      error_(new Banner(Banner::Tone::Error, this)),
      problems_(new Banner(Banner::Tone::Warning, this)),
      changed_(new Banner(Banner::Tone::Warning, this)),
      pages_(new QTabWidget),
      matmul_(new MatmulPage(session_->workspace, session_->insight, session_->kernels)),
      inspector_(new BlockInspector) {
    setAcceptDrops(true);
    buildPages();
    buildDocks();
    buildMenus(*this);
    statusBar()->addPermanentWidget(new JobStatus(workspace().jobs(), statusBar()));
    followWorkspace();
    restoreLayout();
}

MainWindow::~MainWindow() {
    // The widgets refer to the session, which would otherwise go before them.
    delete takeCentralWidget();
    qDeleteAll(findChildren<QDockWidget*>());
}

Workspace& MainWindow::workspace() {
    return session_->workspace;
}

BlockGrids& MainWindow::grids() {
    return matmul_->grids();
}

void MainWindow::buildPages() {
    pages_->setAccessibleName(tr("Pages"));
    pages_->setDocumentMode(true);
    pages_->addTab(matmul_, tr("Matmul"));
    // The others are made when they are first opened, which keeps them out of the time to start.
    for (const QString& title : {tr("Kernels"), tr("Audit"), tr("Benchmark")}) {
        auto* holder = new QWidget;
        (new QVBoxLayout(holder))->setContentsMargins({});
        pages_->addTab(holder, title);
    }
    connect(pages_, &QTabWidget::currentChanged, this, [this](int page) {
        if (page > 0) {
            widgetOf(kLaterPages.at(page - 1)).show();
        }
    });
    panels_ = {{Panel::Grids, &matmul_->grids()},
               {Panel::RunBar, &matmul_->runBar()},
               {Panel::DispatchPath, &matmul_->path()},
               {Panel::Runs, &matmul_->runTable()}};

    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins({});
    column->setSpacing(2);
    for (Banner* banner : {error_, changed_, problems_}) {
        column->addWidget(banner);
    }
    column->addWidget(pages_, 1);
    setCentralWidget(centre);

    connect(&matmul_->header(), &WeightHeader::saveRequested, &session_->exports, &Exports::saveWeight);
    connect(&matmul_->runBar(), &RunBar::activationFileRequested, this,
            [this] { session_->imports.askForActivation(); });
    connect(&matmul_->results(), &ResultTabs::cellPicked, this, [this] { docks_.at(Panel::History)->raise(); });
}

QWidget* MainWindow::makePage(Panel panel) {
    const auto showMatmul = [this] { reveal(Panel::Grids); };
    if (panel == Panel::Kernels) {
        auto* page = new KernelsPage(workspace());
        connect(page, &KernelsPage::runStarted, this, showMatmul);
        return page;
    }
    return new QWidget;
}

void MainWindow::buildDocks() {
    setDockOptions(AnimatedDocks | AllowTabbedDocks | AllowNestedDocks);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setDocumentMode(true);
    auto* history = new HistoryView;
    auto* diagnosis = new DiagnosisPanel(workspace(), session_->insight, session_->kernels);
    linkInspector(*inspector_, workspace());
    linkHistory(*history, workspace(), session_->insight);
    connect(diagnosis, &DiagnosisPanel::caseExportRequested, &session_->exports, &Exports::saveCase);

    addDock(Panel::Tensors, tr("Tensors"), new TensorPanel(workspace()));
    addDock(Panel::Metadata, tr("Metadata"), new MetadataPanel(workspace()));
    addDock(Panel::Lessons, tr("Lessons"), new LessonsPanel(*this));
    addDock(Panel::Inspector, tr("Block inspector"), inspector_);
    addDock(Panel::History, tr("Output history"), history);
    addDock(Panel::Diagnosis, tr("Diagnosis"), diagnosis);
}

void MainWindow::startLesson(const std::string& id) {
    reveal(Panel::Lessons);
    findChild<LessonsPanel*>()->start(id);
}

void MainWindow::addDock(Panel panel, const QString& title, QWidget* content) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(toQString(nameIn(kPanels, panel)));
    dock->setWidget(content);
    docks_[panel] = dock;
    panels_[panel] = content;
}

void MainWindow::resetLayout() {
    for (const auto& [panel, dock] : docks_) {
        dock->setFloating(false);
        removeDockWidget(dock);
    }
    const auto dock = [this](Panel panel) { return docks_.at(panel); };
    addDockWidget(Qt::LeftDockWidgetArea, dock(Panel::Tensors));
    tabifyDockWidget(dock(Panel::Tensors), dock(Panel::Metadata));
    tabifyDockWidget(dock(Panel::Metadata), dock(Panel::Lessons));
    addDockWidget(Qt::RightDockWidgetArea, dock(Panel::Inspector));
    addDockWidget(Qt::RightDockWidgetArea, dock(Panel::History));
    tabifyDockWidget(dock(Panel::History), dock(Panel::Diagnosis));
    for (const auto& [panel, shown] : docks_) {
        shown->show();
    }
    dock(Panel::Tensors)->raise();
    dock(Panel::History)->raise();
    resizeDocks({dock(Panel::Tensors), dock(Panel::Inspector)}, {width() * 17 / 100, width() * 22 / 100},
                Qt::Horizontal);
    resizeDocks({dock(Panel::Inspector), dock(Panel::History)}, {height() * 52 / 100, height() * 40 / 100},
                Qt::Vertical);
    matmul_->resetLayout();
}

void MainWindow::restoreLayout() {
    if (!restoreGeometry(preferences_.value("geometry").toByteArray())) {
        resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
    }
    resetLayout();
    restoreState(preferences_.value("docks").toByteArray(), kLayoutVersion);
    matmul_->splitter().restoreState(preferences_.value("splitter").toByteArray());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    preferences_.setValue("geometry", saveGeometry());
    preferences_.setValue("docks", saveState(kLayoutVersion));
    preferences_.setValue("splitter", matmul_->splitter().saveState());
    QMainWindow::closeEvent(event);
}

void MainWindow::followWorkspace() {
    Workspace* const space = &workspace();
    changed_->setOffer(tr("Reload"), [space] { space->reload(); });
    connect(space, &Workspace::failed, error_, &Banner::showMessage);
    connect(space, &Workspace::weightChanged, error_, &QWidget::hide);
    connect(&space->runs(), &RunList::added, error_, &QWidget::hide);
    connect(space, &Workspace::modelChanged, this, &MainWindow::showModel);
    connect(space, &Workspace::fileChanged, this, [this] {
        changed_->showMessage(tr("The file has changed on disk, so what is shown is out of date."),
                              tr("Nothing runs on it until it is reloaded, which also drops its runs."));
    });
    connect(&session_->insight, &Insight::findingsChanged, this, [this] {
        const RunPtr& record = workspace().selection().run;
        if (record && (!record->run.passed() || record->run.trace.fallback)) {
            docks_.at(Panel::Diagnosis)->raise();
        }
    });
    connect(&session_->kernels, &KernelSession::checked, this, [this] {
        reveal(Panel::Grids);
        reveal(Panel::Diagnosis);
    });
    connect(&session_->exports, &Exports::done, this,
            [this](const QString& message) { statusBar()->showMessage(message, kMessageMilliseconds); });
}

void MainWindow::showModel() {
    const Model& model = workspace().model();
    // Qt takes [*] in a title for its own mark.
    setWindowTitle(nameText(model.name()).replace("[*]", "[*][*]"));
    for (Banner* banner : {error_, changed_, problems_}) {
        banner->hide();
    }
    QStringList problems;
    for (const std::string& problem : model.problems()) {
        problems << toQString(problem);
    }
    if (!problems.isEmpty()) {
        problems_->showMessage(problems.join('\n'), tr("The tensors that are whole can still be used."));
    }
    if (!model.path().empty() && model.kind() != FileKind::RawDump) {
        preferences_.addRecentFile(fromPath(std::filesystem::absolute(model.path())));
    }
}

QWidget& MainWindow::widgetOf(Panel panel) {
    if (QWidget* tab = matmul_->results().tabOf(panel)) {
        return *tab;
    }
    if (!panels_.contains(panel)) {
        panels_[panel] = makePage(panel);
        const auto page = std::ranges::find(kLaterPages, panel) - kLaterPages.begin();
        pages_->widget(static_cast<int>(page) + 1)->layout()->addWidget(panels_[panel]);
    }
    return *panels_[panel];
}

void MainWindow::reveal(Panel panel) {
    if (docks_.contains(panel)) {
        docks_[panel]->show();
        docks_[panel]->raise();
        return;
    }
    QWidget& widget = widgetOf(panel);
    for (QTabWidget* tabs : std::array<QTabWidget*, 2>{pages_, &matmul_->results()}) {
        for (int tab = 0; tab < tabs->count(); ++tab) {
            if (tabs->widget(tab)->isAncestorOf(&widget)) {
                tabs->setCurrentIndex(tab);
            }
        }
    }
}

void MainWindow::focusOn(Panel panel) {
    reveal(panel);
    QWidget* target = &widgetOf(panel);
    if (target->focusProxy() == nullptr && target->focusPolicy() == Qt::NoFocus) {
        const QList<QWidget*> parts = target->findChildren<QWidget*>();
        const auto first = std::ranges::find_if(parts, [target](const QWidget* part) {
            return (part->focusPolicy() & Qt::TabFocus) != 0 && part->isVisibleTo(target);
        });
        target = first != parts.end() ? *first : target;
    }
    target->activateWindow();
    target->setFocus(Qt::ShortcutFocusReason);
}

void MainWindow::pointAt(Panel panel) {
    reveal(panel);
    // A splitter would take the frame for one more pane.
    new Spotlight(docks_.contains(panel) ? *docks_[panel] : widgetOf(panel));
}

void MainWindow::addResultTab(QWidget* view, const QString& title) {
    reveal(Panel::Grids);
    matmul_->results().setCurrentIndex(matmul_->results().addTab(view, title));
}

void MainWindow::startAudit() {
    reveal(Panel::Audit);
}

void MainWindow::settle() {
    workspace().jobs().waitUntilIdle();
    QCoreApplication::processEvents();
    View::finishDrawingIn(*this);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFilesIn(*event->mimeData()).empty()) {
        // Never a move, after which the source would delete the file.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    session_->imports.drop(localFilesIn(*event->mimeData()), mapToGlobal(event->position().toPoint()));
}

}  // namespace quantlens
