#include "widgets/inspector/anatomy_painter.h"

#include <algorithm>
#include <cmath>

#include "widgets/base/text.h"

namespace quantlens {
namespace {

/// A role has the same colour in every format.
QColor fieldColor(const Field& field) {
    switch (field.role) {
        case Role::Scale:
            return categoryColor(1);
        case Role::Minimum:
        case Role::Signs:
            return categoryColor(3);
        case Role::SubScale:
            return categoryColor(2);
        case Role::SubMinimum:
        case Role::Shift:
            return categoryColor(5);
        default:
            return categoryColor(4);
    }
}

}  // namespace

void AnatomyPainter::paint(const QRect& exposed) const {
    using enum AnatomyTable::Kind;
    float largest = 0;
    for (const float weight : anatomy.weights()) {
        largest = std::isfinite(weight) ? std::max(largest, std::abs(weight)) : largest;
    }
    const QFont font = painter.font();
    for (const AnatomyTable& table : layout.tables) {
        paintMargin(table);
        painter.setFont(table.kind == Bytes ? layout.hexFont : font);
        for (int index = 0; index < table.count; ++index) {
            const QRectF cell = table.cell(index);
            if (!cell.intersects(exposed)) {
                continue;
            }
            if (table.kind == Bytes) {
                paintByte(index);
            } else if (table.kind == Items) {
                paintItem(cell, {table.field, index});
            } else {
                paintWeight(cell, index, table.kind == WeightValues, largest);
            }
        }
        painter.setFont(font);
    }
}

void AnatomyPainter::paintMargin(const AnatomyTable& table) const {
    const double line = painter.fontMetrics().height();
    for (int first = 0; first < table.count; first += table.columns) {
        const QRectF row = table.cell(first);
        const bool named = first == 0 && table.kind != AnatomyTable::Kind::Bytes;
        QString text = QString::number(first);
        if (named) {
            text = table.kind == AnatomyTable::Kind::Items ? toQString(anatomy.format().fields[table.field].name) : "w";
        }
        painter.setPen(named ? theme.text : theme.mutedText);
        if (named || row.height() >= line) {
            painter.drawText(QRectF(-20, row.top(), row.left() + 17, std::max(row.height(), line)),
                             Qt::AlignRight | Qt::AlignVCenter, text);
        }
    }
}

void AnatomyPainter::paintByte(int index) const {
    QRectF litPart;
    bool darker = false;
    for (int bit = 8 * index; bit < 8 * index + 8; ++bit) {
        const std::vector<FieldItem>& items = anatomy.itemsAt(bit);
        // Neighbouring items of one field take turns in two shades.
        darker = bit % 8 > 0 && darker != (items != anatomy.itemsAt(bit - 1));
        const QColor color = items.empty() ? theme.line : fieldColor(anatomy.format().fields[items.front().field]);
        const QRectF box = layout.rectOfBit(bit);
        painter.fillRect(box, lit.bits[bit] ? color : theme.tint(color, darker ? 0.28 : 0.42));
        litPart |= lit.bits[bit] ? box : QRectF();
    }
    const QRectF whole = layout.rectOfBit(8 * index) | layout.rectOfBit(8 * index + 7);
    painter.setPen(theme.text);
    if (!litPart.isEmpty()) {
        painter.drawRect(litPart.adjusted(-0.5, -0.5, 0, 0));
        painter.fillRect(QRectF(litPart.left(), litPart.bottom() - 2, litPart.width(), 3), theme.text);
    }
    const QString hex = QString::asprintf("%02x", std::to_integer<unsigned>(anatomy.bytes()[index]));
    // Each digit stands over its own nibble.
    for (int digit = 0; digit < 2; ++digit) {
        painter.setPen(lit.bits[8 * index + 5 - 3 * digit] ? QColor(Qt::black) : theme.text);
        painter.drawText(
            QRectF(whole.left() + digit * whole.width() / 2, whole.top(), whole.width() / 2, whole.height()),
            (digit == 0 ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter | Qt::TextDontClip, hex.mid(digit, 1));
    }
}

void AnatomyPainter::paintItem(const QRectF& cell, FieldItem item) const {
    const bool isLit = std::ranges::find(lit.items, item) != lit.items.end();
    paintCell(cell, theme.tint(fieldColor(anatomy.format().fields[item.field]), isLit ? 1 : 0.3),
              itemText(anatomy, item), isLit);
}

void AnatomyPainter::paintWeight(const QRectF& cell, int element, bool withValue, float largest) const {
    const float weight = anatomy.weights()[element];
    QColor fill = std::isnan(weight) ? theme.nan : theme.infinity;
    if (std::isfinite(weight)) {
        const double strength = largest > 0 ? std::abs(weight) / largest : 0;
        fill = mixColors(theme.card, weight < 0 ? theme.bad : theme.accent, strength * (withValue ? 0.35 : 1));
    }
    paintCell(cell, fill, withValue ? numberText(weight, std::abs(weight) < 1e-3F ? 2 : 3) : QString(),
              lit.weights[element]);
}

void AnatomyPainter::paintCell(const QRectF& cell, const QColor& fill, const QString& text, bool outlined) const {
    const QRectF box = cell.adjusted(0, 0, -1, -1);
    painter.fillRect(box, fill);
    painter.setPen(inkOn(fill));
    painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
    if (outlined) {
        painter.setPen(theme.text);
        painter.drawRect(box.adjusted(-0.5, -0.5, 0, 0));
    }
}

}  // namespace quantlens
