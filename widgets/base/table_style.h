#pragma once

class QString;
class QTableView;

namespace quantlens {

/// Compact rows that are selected whole, with no grid and no row numbers. Tab leaves the table.
void styleTable(QTableView& table, const QString& accessibleName);

}  // namespace quantlens
