#pragma once

#include <QAbstractTableModel>

#include <cstdint>
#include <vector>

namespace quantlens {

/// What a QSortFilterProxyModel should sort these models by: numbers as numbers.
inline constexpr int kSortRole = Qt::UserRole;
/// Of a header: its column's `yields`.
inline constexpr int kYieldsRole = Qt::UserRole + 1;

struct TableColumn {
    QString title;
    /// What the term means.
    QString definition;
    bool numeric = false;
    /// In a narrow table it is cut short before the others are.
    bool yields = false;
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
    /// Only while the model is being reset.
    void setColumn(int index, TableColumn column) { columns_[index] = std::move(column); }
    [[nodiscard]] virtual int size() const = 0;
    [[nodiscard]] virtual TableCell cell(int row, int column) const = 0;

private:
    std::vector<TableColumn> columns_;
};

}  // namespace quantlens
