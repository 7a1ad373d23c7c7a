#pragma once

#include <QAbstractTableModel>

#include <cstdint>
#include <vector>

class QTableView;

namespace quantlens {

/// What a QSortFilterProxyModel should sort these models by: numbers as numbers.
inline constexpr int kSortRole = Qt::UserRole;

struct TableColumn {
    QString title;
    /// What the term means.
    QString definition;
    bool numeric = false;
};

struct TableCell {
    /// It colours the text, which must say the same in words or with a sign.
    enum class Tone : std::uint8_t { Plain, Muted, Good, Warning, Bad };

    QString text;
    /// Unset sorts by the text.
    QVariant sortKey{};
    Tone tone = Tone::Plain;
    /// Plain text. Unset shows the text, in case the column cuts it short.
    QString tooltip{};
};

/// A read-only table whose subclasses say only what is in each cell.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    TableModel(std::vector<TableColumn> columns, QObject* parent);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

protected:
    [[nodiscard]] virtual int size() const = 0;
    [[nodiscard]] virtual TableCell cell(int row, int column) const = 0;

private:
    std::vector<TableColumn> columns_;
};

/// Compact rows that are selected whole, with no grid and no row numbers. Tab leaves the table.
void styleTable(QTableView& table, const QString& accessibleName);

}  // namespace quantlens
