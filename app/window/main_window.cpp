#include "app/window/main_window.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QStatusBar>
#include <QTabBar>

#include "app/controls/elided_label.h"
#include "app/controls/job_status.h"
#include "app/controls/spotlight.h"
#include "app/lessons/lessons_panel.h"
#include "app/pages/audit_page.h"
#include "app/pages/matmul_page.h"
#include "app/panels/diagnosis_panel.h"
#include "app/panels/metadata_panel.h"
#include "app/panels/result_tabs.h"
#include "app/panels/selection_links.h"
#include "app/panels/tensor_panel.h"
#include "app/window/menus.h"
#include "app/window/notices.h"
#include "app/window/pages.h"
#include "app/window/session.h"
#include "widgets/base/file_text.h"
#include "widgets/grids/block_grids.h"
#include "widgets/history_view.h"
#include "widgets/inspector/block_inspector.h"

namespace quantlens {
namespace {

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
      pages_(new Pages(*session_)),
      inspector_(new BlockInspector) {
    setAcceptDrops(true);
    colors_.choose(preferences_.appearance());
    buildCentre();
    buildDocks();
    buildMenus(*this);
    auto* hint = new ElidedLabel;
    hint->setText({}, tr("Drop a model, another engine's arrays or your kernel's library on this window. New to block "
                         "orders? F1 opens the lessons."));
    hint->setForegroundRole(QPalette::PlaceholderText);
    statusBar()->addWidget(hint, 1);
    statusBar()->addPermanentWidget(new JobStatus(workspace().jobs(), statusBar()));
    followWorkspace();
    restoreLayout();
    for (QTabBar* tabs : findChildren<QTabBar*>()) {
        tabs->setAccessibleName(tabs->parentWidget() == this ? tr("Panels") : tabs->parentWidget()->accessibleName());
    }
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
    return pages_->matmul().grids();
}

void MainWindow::buildCentre() {
    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(new Notices(workspace()));
    column->addWidget(pages_, 1);
    setCentralWidget(centre);
}

void MainWindow::buildDocks() {
    auto* history = new HistoryView;
    auto* diagnosis = new DiagnosisPanel(workspace(), session_->insight, session_->kernels);
    linkInspector(*inspector_, workspace());
    linkHistory(*history, workspace(), session_->insight);
    connect(diagnosis, &DiagnosisPanel::caseExportRequested, &session_->exports, &Exports::saveCase);

    docks_.add(Panel::Tensors, tr("Tensors"), new TensorPanel(workspace()));
    docks_.add(Panel::Metadata, tr("Metadata"), new MetadataPanel(workspace()));
    docks_.add(Panel::Lessons, tr("Lessons"), new LessonsPanel(*this));
    docks_.add(Panel::Inspector, tr("Block inspector"), inspector_);
    docks_.add(Panel::History, tr("Output history"), history);
    docks_.add(Panel::Diagnosis, tr("Diagnosis"), diagnosis);
}

void MainWindow::startLesson(const std::string& id) {
    reveal(Panel::Lessons);
    findChild<LessonsPanel*>()->start(id);
}

void MainWindow::resetLayout() {
    docks_.arrange();
    docks_.setLocked(preferences_.panelsLocked());
    pages_->matmul().resetLayout();
}

void MainWindow::restoreLayout() {
    if (!restoreGeometry(preferences_.value("geometry").toByteArray())) {
        resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
    }
    resetLayout();
    restoreState(preferences_.value("docks").toByteArray(), kLayoutVersion);
    docks_.setLocked(preferences_.panelsLocked());
    pages_->matmul().splitter().restoreState(preferences_.value("splitter").toByteArray());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (workspace().jobs().busy(Lane::Save)) {
        // The user can still cancel it, but quitting must not lose a file that was asked for.
        statusBar()->showMessage(tr("Closing when the work is done…"));
        workspace().whenIdle(this, [this] { close(); });
        event->ignore();
        return;
    }
    preferences_.setValue("geometry", saveGeometry());
    preferences_.setValue("docks", saveState(kLayoutVersion));
    preferences_.setValue("splitter", pages_->matmul().splitter().saveState());
    QMainWindow::closeEvent(event);
}

void MainWindow::followWorkspace() {
    connect(&workspace(), &Workspace::modelChanged, this, &MainWindow::showModel);
    connect(&pages_->matmul().results(), &ResultTabs::cellPicked, this, [this] { docks_.raise(Panel::History); });
    connect(&session_->insight, &Insight::findingsChanged, this, [this] {
        const RunPtr& record = workspace().selection().run;
        if (record && (!record->run.passed() || record->run.trace.fallback)) {
            docks_.raise(Panel::Diagnosis);
        }
    });
    connect(&session_->kernels, &KernelSession::checked, this, [this] { reveal(Panel::Diagnosis); });
    connect(&session_->exports, &Exports::done, this,
            [this](const QString& message) { statusBar()->showMessage(message, kMessageMilliseconds); });
}

void MainWindow::showModel() {
    const Model& model = workspace().model();
    // Qt takes [*] in a title for its own mark.
    setWindowTitle(nameText(model.name()).replace("[*]", "[*][*]"));
    if (!model.path().empty() && model.kind() != FileKind::RawDump) {
        preferences_.addRecentFile(fromPath(std::filesystem::absolute(model.path())));
    }
}

QWidget& MainWindow::widgetOf(Panel panel) {
    const QDockWidget* dock = docks_.find(panel);
    return dock != nullptr ? *dock->widget() : pages_->widgetOf(panel);
}

void MainWindow::reveal(Panel panel) {
    if (QDockWidget* dock = docks_.find(panel)) {
        dock->show();
        docks_.raise(panel);
    } else {
        pages_->reveal(panel);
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
    QWidget* dock = docks_.find(panel);
    new Spotlight(dock != nullptr ? *dock : widgetOf(panel));
}

void MainWindow::stopPointing() {
    qDeleteAll(findChildren<Spotlight*>());
}

void MainWindow::addResultTab(QWidget* view, const QString& title) {
    reveal(Panel::Grids);
    ResultTabs& results = pages_->matmul().results();
    results.setCurrentIndex(results.addTab(view, title));
    new Spotlight(*view);
}

void MainWindow::startAudit() {
    reveal(Panel::Audit);
    findChild<AuditPage*>()->start();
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
