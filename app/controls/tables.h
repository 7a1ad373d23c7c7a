#pragma once

#include <QString>

class QAbstractItemModel;
class QModelIndex;
class QTableView;

namespace quantlens {

/// A compact table that selects whole rows, and that Tab leaves. While it has no rows it shows `emptyText`.
QTableView* makeTable(const QString& name, QAbstractItemModel* model, const QString& emptyText = {});

/// The same over a proxy that sorts, and starts in the model's own order. Its columns are fitted to its width.
QTableView* makeSortedTable(const QString& name, QAbstractItemModel* model, const QString& emptyText = {});

/// Sizes the columns by the rows in sight. If they are too wide together, it cuts those that yield and then the widest,
/// so that none is pushed out of sight.
void fitColumns(QTableView& table);

/// Where a sorted table shows that row of the model that it was given.
QModelIndex shownIndex(const QTableView& table, int row);
/// The row of the model that was given, for an index of either kind of table.
int sourceRow(const QModelIndex& index);

}  // namespace quantlens
