#include "app/window/pages.h"

#include <QBoxLayout>

#include "app/pages/audit_page.h"
#include "app/pages/benchmark_page.h"
#include "app/pages/kernels_page.h"
#include "app/pages/matmul_page.h"
#include "app/panels/result_tabs.h"
#include "app/panels/run_bar.h"
#include "app/panels/run_table.h"
#include "app/panels/weight_header.h"
#include "app/window/session.h"
#include "widgets/dispatch_path.h"
#include "widgets/grids/block_grids.h"

namespace quantlens {
namespace {

/// The pages after the first, in the order of their tabs.
constexpr std::array kLaterPages{Panel::Kernels, Panel::Audit, Panel::Benchmark};

}  // namespace

Pages::Pages(Session& session)
    : session_(session),
      matmul_(new MatmulPage(session.workspace, session.insight, session.kernels)),
      panels_{{Panel::Grids, &matmul_->grids()},
              {Panel::RunBar, &matmul_->runBar()},
              {Panel::DispatchPath, &matmul_->path()},
              {Panel::Runs, &matmul_->runTable()}} {
    setAccessibleName(tr("Pages"));
    setDocumentMode(true);
    addTab(matmul_, tr("Matmul"));
    // The others are made when they are first opened, which keeps them out of the time to start.
    for (const QString& title : {tr("Kernels"), tr("Audit"), tr("Benchmark")}) {
        auto* holder = new QWidget;
        (new QVBoxLayout(holder))->setContentsMargins({});
        addTab(holder, title);
    }
    connect(this, &QTabWidget::currentChanged, this, [this](int page) {
        if (page > 0) {
            widgetOf(kLaterPages.at(page - 1)).show();
        }
    });
    connect(&session.workspace.jobs(), &Jobs::started, this, [this](Lane lane) {
        if (lane == Lane::Run) {
            setCurrentWidget(matmul_);
        }
    });
    connect(&matmul_->header(), &WeightHeader::saveRequested, &session.exports, &Exports::saveWeight);
    connect(&matmul_->runBar(), &RunBar::activationFileRequested, this,
            [this] { session_.imports.askForActivation(); });
}

QWidget* Pages::makePage(Panel panel) {
    if (panel == Panel::Kernels) {
        return new KernelsPage(session_.workspace);
    }
    if (panel == Panel::Audit) {
        auto* page = new AuditPage(session_.workspace);
        connect(page, &AuditPage::tensorChosen, this, [this] { setCurrentWidget(matmul_); });
        connect(page, &AuditPage::exportRequested, &session_.exports, &Exports::saveText);
        return page;
    }
    return new BenchmarkPage(session_.workspace);
}

QWidget& Pages::widgetOf(Panel panel) {
    if (QWidget* tab = matmul_->results().tabOf(panel)) {
        return *tab;
    }
    if (!panels_.contains(panel)) {
        panels_[panel] = makePage(panel);
        const auto page = std::ranges::find(kLaterPages, panel) - kLaterPages.begin();
        widget(static_cast<int>(page) + 1)->layout()->addWidget(panels_[panel]);
    }
    return *panels_[panel];
}

void Pages::reveal(Panel panel) {
    const QWidget& shown = widgetOf(panel);
    for (QTabWidget* tabs : std::array<QTabWidget*, 2>{this, &matmul_->results()}) {
        for (int tab = 0; tab < tabs->count(); ++tab) {
            if (tabs->widget(tab)->isAncestorOf(&shown)) {
                tabs->setCurrentIndex(tab);
            }
        }
    }
}

}  // namespace quantlens
