#include "widgets/models/table_model.h"

#include <QGuiApplication>
#include <QPalette>

#include "widgets/base/text.h"
#include "widgets/base/theme.h"

namespace quantlens {
namespace {

QVariant colorOfTone(TableCell::Tone tone) {
    if (tone == TableCell::Tone::Plain) {
        return {};
    }
    const Theme theme(QGuiApplication::palette());
    return std::array{theme.text, theme.mutedText, theme.good, theme.warning, theme.bad}[static_cast<int>(tone)];
}

QVariant alignmentOf(const TableColumn& column) {
    return static_cast<int>(Qt::AlignVCenter | (column.numeric ? Qt::AlignRight : Qt::AlignLeft));
}

}  // namespace

TableModel::TableModel(std::vector<TableColumn> columns, QObject* parent)
    : QAbstractTableModel(parent), columns_(std::move(columns)) {}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : size();
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    switch (role) {
        case Qt::DisplayRole:
            return cell(index.row(), index.column()).text;
        case Qt::TextAlignmentRole:
            return alignmentOf(columns_[index.column()]);
        case Qt::ForegroundRole:
            return colorOfTone(cell(index.row(), index.column()).tone);
        case Qt::ToolTipRole: {
            const TableCell content = cell(index.row(), index.column());
            return plainTooltip(content.tooltip.isEmpty() ? content.text : content.tooltip);
        }
        case kSortRole: {
            const TableCell content = cell(index.row(), index.column());
            return content.sortKey.isValid() ? content.sortKey : content.text;
        }
        default:
            return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    switch (role) {
        case Qt::DisplayRole:
            return columns_[section].title;
        case Qt::ToolTipRole:
            return plainTooltip(columns_[section].definition);
        case Qt::TextAlignmentRole:
            return alignmentOf(columns_[section]);
        case kYieldsRole:
            return columns_[section].yields;
        default:
            return {};
    }
}

}  // namespace quantlens
