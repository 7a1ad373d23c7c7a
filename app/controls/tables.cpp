#include "app/controls/tables.h"

#include <QHeaderView>
#include <QPainter>
#include <QSortFilterProxyModel>
#include <QTableView>

#include <algorithm>
#include <tuple>

#include "widgets/base/table_style.h"
#include "widgets/base/theme.h"
#include "widgets/models/table_model.h"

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

/// Fits a table's columns again whenever its width changes.
class ColumnFitter : public QObject {
public:
    explicit ColumnFitter(QTableView& table) : QObject(&table), table_(table) {
        table.viewport()->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Resize &&
            std::exchange(width_, table_.viewport()->width()) != table_.viewport()->width()) {
            fitColumns(table_);
        }
        return false;
    }

private:
    QTableView& table_;
    int width_ = 0;
};

struct ColumnFit {
    int column;
    int width;
    int least;
    bool yields;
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
    new ColumnFitter(*table);
    return table;
}

void fitColumns(QTableView& table) {
    const QAbstractItemModel& model = *table.model();
    const QAbstractItemView& view = table;
    const QFontMetrics metrics = table.fontMetrics();
    std::vector<ColumnFit> fits;
    int excess = -table.viewport()->width();
    for (int column = 0; column < model.columnCount(); ++column) {
        if (table.isColumnHidden(column)) {
            continue;
        }
        const auto header = [&](int role) { return model.headerData(column, Qt::Horizontal, role); };
        // With room for the arrow, where the table is sorted by it.
        const int title = metrics.horizontalAdvance(header(Qt::DisplayRole).toString()) +
                          (table.horizontalHeader()->sortIndicatorSection() == column ? 28 : 15);
        const int width = std::max(view.sizeHintForColumn(column) + 1, title);
        const bool yields = header(kYieldsRole).toBool();
        // Numbers and short words are never cut.
        const int least = yields ? title : std::min(width, std::max(title, 16 * metrics.averageCharWidth()));
        fits.push_back({column, std::min(width, table.viewport()->width()), least, yields});
        excess += fits.back().width;
    }
    for (; excess > 0; --excess) {
        ColumnFit& next = *std::ranges::max_element(
            fits, {}, [](const ColumnFit& fit) { return std::tuple(fit.width > fit.least, fit.yields, fit.width); });
        next.width -= next.width > next.least ? 1 : 0;
    }
    for (const ColumnFit& fit : fits) {
        table.setColumnWidth(fit.column, std::max(fit.width, fit.least));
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
