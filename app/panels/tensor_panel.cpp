#include "app/panels/tensor_panel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QTreeView>

#include "app/panels/tensor_tree_model.h"
#include "app/workspace/workspace.h"
#include "widgets/base/text.h"

namespace quantlens {

TensorPanel::TensorPanel(Workspace& workspace)
    : workspace_(workspace),
      model_(new TensorTreeModel(this)),
      filter_(new QLineEdit),
      tree_(new QTreeView),
      summary_(plainLabel()) {
    filter_->setAccessibleName(tr("Tensor filter"));
    filter_->setPlaceholderText(tr("Filter: name, format, shape"));
    filter_->setToolTip(tr("Shows the tensors that have every word, such as “ffn q4_k” (Ctrl+F)"));
    filter_->setClearButtonEnabled(true);
    setFocusProxy(filter_);

    tree_->setAccessibleName(tr("Tensors"));
    tree_->setModel(model_);
    tree_->setUniformRowHeights(true);
    tree_->setAllColumnsShowFocus(true);
    tree_->setIndentation(14);
    QHeaderView* header = tree_->header();
    header->setStretchLastSection(false);
    header->setSectionResizeMode(TensorTreeModel::NameColumn, QHeaderView::Stretch);
    summary_->setWordWrap(true);
    summary_->setIndent(2);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 4, 0, 2);
    column->setSpacing(4);
    column->addWidget(filter_);
    column->addWidget(tree_);
    column->addWidget(summary_);

    connect(filter_, &QLineEdit::textChanged, this, &TensorPanel::rebuild);
    connect(filter_, &QLineEdit::returnPressed, this, &TensorPanel::enterTree);
    // Not the current row: a view that gains the focus makes its first row current, which is no choice of the user's.
    connect(tree_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) { select(selected.indexes().value(0)); });
    connect(&workspace, &Workspace::weightChanged, this, &TensorPanel::followWeight);
    connect(&workspace, &Workspace::modelChanged, this, [this] {
        const QSignalBlocker quiet(filter_);
        filter_->clear();
        rebuild();
    });
    rebuild();
}

void TensorPanel::rebuild() {
    constexpr std::size_t kMostExpanded = 24;
    constexpr std::size_t kMostExpandedMatches = 2000;
    const Model& model = workspace_.model();
    model_->setModel(model, filter_->text());
    const bool filtered = model_->shownCount() < model.tensors().size();
    if (model_->shownCount() <= (filtered ? kMostExpandedMatches : kMostExpanded)) {
        tree_->expandAll();
    }

    std::int64_t bytes = 0;
    for (const ModelFile& file : model.files()) {
        bytes += file.bytes.size();
    }
    const QString all = countText(std::ssize(model.tensors()), tr("tensor"));
    if (model.tensors().empty()) {
        summary_->setText(tr("No tensors. The Metadata panel shows what else the file holds."));
    } else if (filtered) {
        summary_->setText(tr("%1 of %2 match").arg(countText(static_cast<std::int64_t>(model_->shownCount())), all));
    } else {
        summary_->setText(model.path().empty() ? tr("%1, built in").arg(all) : tr("%1, %2").arg(all, bytesText(bytes)));
    }
    fitColumnsToNames();
    followWeight();
}

void TensorPanel::followWeight() {
    const QScopedValueRollback quiet(following_, true);
    const WeightPtr& weight = workspace_.weight();
    const QModelIndex index =
        weight && weight->isOf(workspace_.model()) ? model_->indexOfTensor(weight->tensor.index) : QModelIndex();
    tree_->setCurrentIndex(index);
    tree_->scrollTo(index);
}

void TensorPanel::select(const QModelIndex& index) {
    if (const TensorInfo* info = model_->tensorAt(index); info != nullptr && !following_) {
        workspace_.selectTensor(info->name);
    }
}

void TensorPanel::enterTree() {
    const QModelIndex top = model_->index(0, 0);
    tree_->setCurrentIndex(model_->hasChildren(top) ? model_->index(0, 0, top) : top);
    tree_->setFocus();
}

void TensorPanel::resizeEvent(QResizeEvent* /*event*/) {
    fitColumnsToNames();
}

/// Names come first. Shapes show only where there is room for them too.
void TensorPanel::fitColumnsToNames() {
    const auto widthOf = [this](TensorTreeModel::Column column) {
        return fontMetrics().horizontalAdvance(model_->longestText(column)) + 12;
    };
    int room = width() - style()->pixelMetric(QStyle::PM_ScrollBarExtent) - 2 * tree_->indentation() -
               widthOf(TensorTreeModel::NameColumn);
    for (const auto column : {TensorTreeModel::FormatColumn, TensorTreeModel::ShapeColumn}) {
        const int widest = 16 * fontMetrics().averageCharWidth();
        tree_->setColumnWidth(column, std::min(widest, widthOf(column)));
        room -= widthOf(column);
    }
    tree_->setColumnHidden(TensorTreeModel::ShapeColumn, room < 0);
}

}  // namespace quantlens
