#include "app/panels/run_table.h"

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTableView>

#include "app/controls/tables.h"
#include "app/workspace/workspace.h"
#include "widgets/base/file_text.h"
#include "widgets/models/run_model.h"

namespace quantlens {

RunTable::RunTable(Workspace& workspace)
    : workspace_(workspace),
      model_(new RunModel(this)),
      table_(makeSortedTable(tr("Runs"), model_, tr("Runs stay here, so that any two can be compared."))) {
    table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    setFocusProxy(table_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(table_);
    addRowActions();

    // Once for a burst of runs, and after the table has scrolled to them.
    fitTimer_.setSingleShot(true);
    connect(&fitTimer_, &QTimer::timeout, this, [this] { fitColumns(*table_); });
    connect(&workspace.runs(), &RunList::added, this, [this](const RunPtr& record) {
        model_->add(record->number, nameText(record->weight->name), record->run);
        table_->scrollTo(shownIndex(*table_, model_->rowOf(record->number)));
        fitTimer_.start();
    });
    connect(&workspace.runs(), &RunList::removed, this, [this](const RunPtr& record) {
        const QScopedValueRollback quiet(following_, true);
        model_->remove(record->number);
    });
    connect(&workspace, &Workspace::runSelected, this, &RunTable::showSelection);
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &RunTable::storeSelection);
    fitColumns(*table_);
}

QSize RunTable::minimumSizeHint() const {
    return {200, table_->horizontalHeader()->sizeHint().height() + 2 * table_->verticalHeader()->defaultSectionSize() +
                     table_->horizontalScrollBar()->sizeHint().height()};
}

void RunTable::addRowActions() {
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(table_->addAction(tr("Use this run's &settings")), &QAction::triggered, this, [this] {
        if (const RunPtr record = workspace_.selection().run) {
            workspace_.setActivation(record->activation);
            workspace_.setSettings(record->run.settings);
        }
    });
    QAction* remove = table_->addAction(tr("&Remove"), QKeySequence::Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
    connect(remove, &QAction::triggered, this, [this] {
        const QList<int> numbers = selectedNumbers();
        workspace_.runs().removeIf([&](const RunRecord& record) { return numbers.contains(record.number); });
    });
}

QList<int> RunTable::selectedNumbers() const {
    QList<int> numbers;
    for (const QModelIndex& index : table_->selectionModel()->selectedRows()) {
        numbers << model_->idAt(sourceRow(index));
    }
    return numbers;
}

void RunTable::showSelection() {
    if (following_) {
        return;
    }
    const QScopedValueRollback quiet(following_, true);
    const Selection& selection = workspace_.selection();
    table_->clearSelection();
    for (const RunPtr& record : {selection.beside, selection.run}) {
        if (record && selection.run) {
            table_->selectionModel()->setCurrentIndex(shownIndex(*table_, model_->rowOf(record->number)),
                                                      QItemSelectionModel::Select | QItemSelectionModel::Rows);
        }
    }
}

void RunTable::storeSelection() {
    QList<int> numbers = selectedNumbers();
    if (following_ || numbers.isEmpty()) {
        return;
    }
    const QScopedValueRollback quiet(following_, true);
    const QModelIndex current = table_->currentIndex();
    const int pointedAt = current.isValid() ? model_->idAt(sourceRow(current)) : 0;
    const int first = numbers.contains(pointedAt) ? pointedAt : numbers.back();
    numbers.removeAll(first);
    workspace_.selectRun(workspace_.runs().numbered(first));
    workspace_.showBeside(workspace_.runs().numbered(numbers.isEmpty() ? 0 : numbers.back()));
}

}  // namespace quantlens
