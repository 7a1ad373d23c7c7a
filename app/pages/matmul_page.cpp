#include "app/pages/matmul_page.h"

#include <QBoxLayout>
#include <QSplitter>

#include "app/panels/result_tabs.h"
#include "app/panels/run_bar.h"
#include "app/panels/run_table.h"
#include "app/panels/run_views.h"
#include "app/panels/selection_links.h"
#include "app/panels/weight_header.h"
#include "app/workspace/workspace.h"
#include "widgets/dispatch_path.h"
#include "widgets/grids/block_grids.h"

namespace quantlens {

MatmulPage::MatmulPage(Workspace& workspace, Insight& insight, KernelSession& kernels)
    : header_(new WeightHeader(workspace)),
      grids_(new BlockGrids),
      runBar_(new RunBar(workspace, kernels)),
      path_(new DispatchPath),
      results_(new ResultTabs(workspace)),
      runTable_(new RunTable(workspace)),
      splitter_(new QSplitter(Qt::Vertical)) {
    auto* middle = new QWidget;
    auto* run = new QVBoxLayout(middle);
    run->setContentsMargins({});
    run->setSpacing(0);
    run->addWidget(runBar_);
    run->addWidget(path_);
    run->addSpacing(3);
    run->addWidget(results_, 1);

    splitter_->addWidget(grids_);
    splitter_->addWidget(middle);
    splitter_->addWidget(runTable_);
    splitter_->setCollapsible(1, false);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(header_);
    column->addWidget(splitter_, 1);
    resetLayout();

    linkGrids(*grids_, workspace, insight);
    connect(&workspace, &Workspace::runSelected, path_,
            [this, &workspace] { showPath(*path_, workspace.selection().run); });
    connect(path_, &DispatchPath::remedyRequested, &workspace, &Workspace::applyRemedy);
}

void MatmulPage::resetLayout() {
    // They count as shares of the height.
    splitter_->setSizes({3500, 5000, 1500});
}

}  // namespace quantlens
