#include "widgets/inspector/anatomy_layout.h"

#include <QFontDatabase>
#include <QFontInfo>
#include <QFontMetrics>
#include <QtMath>

#include <algorithm>
#include <bit>

#include "core/support/arithmetic.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

constexpr int kTableGap = 4;
/// A field with more items than this is a long table, and goes after the short ones.
constexpr int kMostItemsOfShortField = 16;

}  // namespace

QString itemText(const BlockAnatomy& anatomy, FieldItem item) {
    return numberText(anatomy.valueOf(item), anatomy.format().fields[item.field].count == 1 ? 6 : 4);
}

QRectF AnatomyTable::cell(int index) const {
    const int row = index / columns;
    return firstCell.translated(index % columns * firstCell.width(), row * firstCell.height());
}

std::optional<int> AnatomyTable::indexAt(QPointF point) const {
    const int column = qFloor((point.x() - firstCell.left()) / firstCell.width());
    const int index = qFloor((point.y() - firstCell.top()) / firstCell.height()) * columns + column;
    return column >= 0 && column < columns && index >= 0 && index < count ? std::optional(index) : std::nullopt;
}

AnatomyLayout::AnatomyLayout(const BlockAnatomy& anatomy, const QFont& font, int width)
    : hexFont(QFontDatabase::systemFont(QFontDatabase::FixedFont)) {
    using enum AnatomyTable::Kind;
    hexFont.setPixelSize(QFontInfo(font).pixelSize() - 1);
    const Format& format = anatomy.format();
    const QFontMetrics metrics(font);
    const int line = metrics.height() + 1;
    const auto add = [&](AnatomyTable::Kind kind, int field, int count, int narrowest, int cellHeight) {
        const bool wideMargin =
            kind == Items && (count <= kMostItemsOfShortField || format.fields[field].name.size() > 2);
        const int left = metrics.horizontalAdvance(wideMargin ? "signs " : "000") + 3;
        const int room = std::max(width - left, narrowest);
        const int columns = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::min(room / narrowest, 32))));
        const int cellWidth = room / (count == 1 ? 1 : std::min(columns, std::max(count, 4)));
        tables.push_back({kind, field, count, columns, QRectF(left, height, cellWidth, cellHeight)});
        height += static_cast<int>(ceilDiv(count, columns)) * cellHeight + (count == 1 ? 1 : kTableGap);
    };
    const auto addFields = [&](bool longOnes) {
        for (int field = 0; field < std::ssize(format.fields); ++field) {
            const int count = format.fields[field].count;
            if (count == 0 || (count > kMostItemsOfShortField) != longOnes) {
                continue;
            }
            // Short numbers with no air between them would read as one long one.
            int widest = metrics.horizontalAdvance("000");
            for (int item = 0; item < count; ++item) {
                widest = std::max(widest, metrics.horizontalAdvance(itemText(anatomy, {field, item})));
            }
            add(Items, field, count, widest + 1, line);
        }
    };

    // The bytes, the coloured weights and the few numbers come first, so that they fit one screen together.
    const bool small = format.blockBytes <= 40;
    add(Bytes, 0, format.blockBytes, QFontMetrics(hexFont).horizontalAdvance("00") * (small ? 2 : 1) + 2,
        line + (small ? 5 : 1));
    if (format.isPacked()) {
        add(WeightColors, 0, format.blockSize, 6, format.blockSize > 64 ? 8 : line);
    }
    addFields(false);
    addFields(true);
    if (format.isPacked()) {
        add(WeightValues, 0, format.blockSize, metrics.horizontalAdvance("−0.00888") + 2, line);
    }
}

QRectF AnatomyLayout::rectOfBit(int bit) const {
    const QRectF byte = tables.front().cell(bit / 8).adjusted(0, 0, -2, -1);
    // The most significant bit is on the left, as in the hex digits above it.
    return {byte.right() - (bit % 8 + 1) * byte.width() / 8, byte.top(), byte.width() / 8, byte.height()};
}

int AnatomyLayout::bitAt(int byte, double x) const {
    const QRectF lowest = rectOfBit(8 * byte);
    return 8 * byte + std::clamp(qFloor((lowest.right() - x) / lowest.width()), 0, 7);
}

}  // namespace quantlens
