#include "widgets/models/table_model.h"

#include <QApplication>
#include <QHeaderView>
#include <QProxyStyle>
#include <QTableView>

#include "widgets/text.h"
#include "widgets/theme.h"

namespace quantlens {
namespace {

/// Keeps a right-aligned number clear of the left-aligned text in the next column.
class PaddedCellStyle : public QProxyStyle {
public:
    explicit PaddedCellStyle(QObject* parent) : QProxyStyle(QApplication::style()->name()) { setParent(parent); }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        return metric == PM_FocusFrameHMargin ? 5 : QProxyStyle::pixelMetric(metric, option, widget);
    }
    QRect subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const override {
        const QRect rect = QProxyStyle::subElementRect(element, option, widget);
        return element == SE_HeaderLabel ? rect.adjusted(3, 0, -3, 0) : rect;
    }
    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                           const QWidget* widget) const override {
        return QProxyStyle::sizeFromContents(type, option, size, widget) + QSize(type == CT_HeaderSection ? 6 : 0, 0);
    }
};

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
        default:
            return {};
    }
}

void styleTable(QTableView& table, const QString& accessibleName) {
    table.setAccessibleName(accessibleName);
    auto* style = new PaddedCellStyle(&table);
    table.setStyle(style);
    table.horizontalHeader()->setStyle(style);
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setAlternatingRowColors(true);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setTabKeyNavigation(false);
    table.setFrameShape(QFrame::NoFrame);
    table.setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table.verticalHeader()->hide();
    table.verticalHeader()->setMinimumSectionSize(0);
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 5);
    table.horizontalHeader()->setHighlightSections(false);
    // Sizing columns by a thousand rows, as Qt would, stalls the window.
    table.horizontalHeader()->setResizeContentsPrecision(32);
}

}  // namespace quantlens
