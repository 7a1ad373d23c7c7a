#include "app/pages/kernels_page.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QSortFilterProxyModel>
#include <QTableView>

#include "app/controls/choices.h"
#include "app/controls/flow_layout.h"
#include "app/controls/tables.h"
#include "app/workspace/workspace.h"
#include "widgets/models/registry_model.h"

namespace quantlens {

KernelsPage::KernelsPage(Workspace& workspace)
    : workspace_(workspace),
      model_(new RegistryModel(Registry::standard(), this)),
      table_(makeSortedTable(tr("Kernel registry"), model_,
                             tr("No kernel takes this format, so the reference kernel serves it."))),
      format_(new QComboBox),
      run_(new QPushButton(tr("Run this kernel"))) {
    format_->addItem(tr("all"));
    addFormats(*format_);
    run_->setToolTip(tr("Runs the selected kernel on the selected weight, which must be of its format"));
    QLabel* words = plainLabel(tr("Every built-in kernel. ★ marks the one that served the selected run."));
    words->setWordWrap(true);
    setFocusProxy(table_);

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(6, 6, 6, 0);
    bar->addWidget(words, 1);
    bar->addWidget(captioned(tr("Format"), format_, tr("Shows the kernels for weights of one format.")));
    bar->addWidget(run_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(bar);
    column->addWidget(table_);

    connect(format_, &QComboBox::currentIndexChanged, this, &KernelsPage::filter);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this] { run_->setEnabled(runnableKernel() != nullptr); });
    connect(table_, &QTableView::activated, this, &KernelsPage::runCurrent);
    connect(run_, &QPushButton::clicked, this, &KernelsPage::runCurrent);
    connect(&workspace, &Workspace::runSelected, this, &KernelsPage::followRun);
    followRun();
    filter();
}

void KernelsPage::followRun() {
    const RunPtr& record = workspace_.selection().run;
    const Kernel* serving = record ? record->run.trace.kernel : nullptr;
    model_->setServingKernel(serving);
    chooseFormat(*format_, workspace_.weight() ? &workspace_.weight()->view.format() : nullptr);
    table_->setCurrentIndex(shownIndex(*table_, model_->rowOf(serving)));
    run_->setEnabled(runnableKernel() != nullptr);
}

void KernelsPage::filter() {
    auto* proxy = qobject_cast<QSortFilterProxyModel*>(table_->model());
    const QString name = format_->currentData().toString();
    proxy->setFilterKeyColumn(RegistryModel::FormatColumn);
    proxy->setFilterRegularExpression(name.isEmpty() ? name : QRegularExpression::anchoredPattern(name));
    fitColumns(*table_);
}

const Kernel* KernelsPage::runnableKernel() const {
    if (!table_->currentIndex().isValid() || !workspace_.weight()) {
        return nullptr;
    }
    const Kernel& kernel = model_->kernelAt(sourceRow(table_->currentIndex()));
    return kernel.available && &kernel.format() == &workspace_.weight()->view.format() ? &kernel : nullptr;
}

void KernelsPage::runCurrent() {
    if (const Kernel* kernel = runnableKernel()) {
        workspace_.runEach({{.kernel = kernel, .threads = workspace_.settings().threads}});
    }
}

}  // namespace quantlens
