#include "app/controls/tables.h"

#include <QHeaderView>
#include <QPainter>
#include <QSortFilterProxyModel>
#include <QTableView>

#include "widgets/models/table_model.h"
#include "widgets/theme.h"

namespace quantlens {
namespace {

class TableWithEmptyText : public QTableView {
public:
    explicit TableWithEmptyText(QString emptyText) : emptyText_(std::move(emptyText)) {}

protected:
    void paintEvent(QPaintEvent* event) override {
        QTableView::paintEvent(event);
        if (model()->rowCount() == 0) {
            QPainter painter(viewport());
            painter.setPen(Theme(palette()).mutedText);
            painter.drawText(viewport()->rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap,
                             emptyText_);
        }
    }

private:
    QString emptyText_;
};

}  // namespace

QTableView* makeTable(const QString& name, QAbstractItemModel* model, const QString& emptyText) {
    auto* table = new TableWithEmptyText(emptyText);
    table->setModel(model);
    styleTable(*table, name);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->horizontalHeader()->setStretchLastSection(true);
    table->horizontalHeader()->setMinimumSectionSize(table->fontMetrics().height());
    return table;
}

QTableView* makeSortedTable(const QString& name, QAbstractItemModel* model, const QString& emptyText) {
    auto* sorter = new QSortFilterProxyModel(model);
    sorter->setSourceModel(model);
    sorter->setSortRole(kSortRole);
    QTableView* table = makeTable(name, sorter, emptyText);
    table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    table->setSortingEnabled(true);
    return table;
}

void fitColumns(QTableView& table) {
    const int widest = 44 * table.fontMetrics().averageCharWidth();
    const QAbstractItemView& view = table;
    for (int column = 0; column + 1 < table.model()->columnCount(); ++column) {
        const int title =
            table.fontMetrics().horizontalAdvance(table.model()->headerData(column, Qt::Horizontal).toString());
        table.setColumnWidth(column, std::min(widest, std::max(view.sizeHintForColumn(column) + 6, title + 22)));
    }
}

QModelIndex shownIndex(const QTableView& table, int row) {
    const auto* proxy = qobject_cast<const QAbstractProxyModel*>(table.model());
    return proxy->mapFromSource(proxy->sourceModel()->index(row, 0));
}

int sourceRow(const QModelIndex& index) {
    const auto* proxy = qobject_cast<const QAbstractProxyModel*>(index.model());
    return (proxy != nullptr ? proxy->mapToSource(index) : index).row();
}

}  // namespace quantlens
