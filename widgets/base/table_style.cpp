#include "widgets/base/table_style.h"

#include <QApplication>
#include <QHeaderView>
#include <QProxyStyle>
#include <QTableView>

namespace quantlens {
namespace {

constexpr int kHeaderPadding = 4;

/// Keeps a right-aligned number clear of the left-aligned text in the next column.
class PaddedCellStyle : public QProxyStyle {
public:
    explicit PaddedCellStyle(QObject* parent) : QProxyStyle(QApplication::style()->name()) { setParent(parent); }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        return metric == PM_FocusFrameHMargin ? 5 : QProxyStyle::pixelMetric(metric, option, widget);
    }
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
        const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
        if (element != CE_HeaderLabel || header == nullptr) {
            QProxyStyle::drawControl(element, option, painter, widget);
            return;
        }
        QStyleOptionHeader padded = *header;
        padded.rect.adjust(kHeaderPadding, 0, -kHeaderPadding, 0);
        QProxyStyle::drawControl(element, &padded, painter, widget);
    }
    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                           const QWidget* widget) const override {
        return QProxyStyle::sizeFromContents(type, option, size, widget) +
               QSize(type == CT_HeaderSection ? 2 * kHeaderPadding : 0, 0);
    }
};

}  // namespace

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
