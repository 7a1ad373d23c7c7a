#include "app/panels/metadata_panel.h"

#include <QHeaderView>
#include <QPlainTextEdit>
#include <QTableView>

#include "app/controls/tables.h"
#include "app/panels/metadata_models.h"
#include "app/workspace/workspace.h"
#include "core/support/text.h"
#include "widgets/base/file_text.h"
#include "widgets/base/text.h"

namespace quantlens {

MetadataPanel::MetadataPanel(Workspace& workspace)
    : QSplitter(Qt::Vertical),
      workspace_(workspace),
      entries_(new MetadataModel(this)),
      items_(new MetadataItemsModel(this)),
      text_(new QPlainTextEdit),
      itemTable_(makeTable(tr("Array items"), items_)) {
    QTableView* table = makeTable(tr("Metadata"), entries_);
    table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    table->horizontalHeader()->setStretchLastSection(false);
    table->setColumnWidth(1, fontMetrics().horizontalAdvance("150,000 items") + 10);
    table->setTextElideMode(Qt::ElideMiddle);
    itemTable_->horizontalHeader()->hide();
    itemTable_->verticalHeader()->show();
    text_->setAccessibleName(tr("Metadata value"));
    text_->setReadOnly(true);
    text_->setTabChangesFocus(true);

    setContentsMargins(4, 4, 0, 2);
    setFocusProxy(table);
    addWidget(table);
    addWidget(text_);
    addWidget(itemTable_);
    setSizes({300, 150, 150});
    itemTable_->hide();

    connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &MetadataPanel::showValue);
    connect(&workspace, &Workspace::modelChanged, this, [this] {
        loaded_ = false;
        entries_->setEntries({});
        items_->setArray({}, 0, 0);
        if (isVisible()) {
            load();
        }
    });
}

void MetadataPanel::showEvent(QShowEvent* event) {
    QSplitter::showEvent(event);
    if (!loaded_) {
        load();
    }
}

void MetadataPanel::load() {
    loaded_ = true;
    try {
        entries_->setEntries(workspace_.model().metadata());
        showWords(entries_->rowCount() > 0 ? tr("Select a key to see its whole value.")
                                           : tr("This file has no metadata."));
    } catch (const Error& error) {
        showWords(toQString(error.what()));
    }
}

void MetadataPanel::showValue(const QModelIndex& index) {
    if (!index.isValid()) {
        return;
    }
    const MetadataEntry& entry = entries_->entry(index.row());
    if (entry.items > 0) {
        items_->setArray(workspace_.model(), index.row(), entry.items);
        text_->hide();
        itemTable_->show();
    } else {
        showWords(
            tr("%1 (%2)\n\n%3").arg(nameText(entry.key), nameText(entry.type), toQString(printableLines(entry.text))));
    }
}

void MetadataPanel::showWords(const QString& words) {
    text_->setPlainText(words);
    itemTable_->hide();
    text_->show();
}

}  // namespace quantlens
