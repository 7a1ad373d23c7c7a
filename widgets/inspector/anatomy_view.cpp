#include "widgets/inspector/anatomy_view.h"

#include <QFontDatabase>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <bit>
#include <cmath>

#include "widgets/text.h"
#include "widgets/theme.h"

namespace quantlens {
namespace {

constexpr int kTableGap = 4;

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

QString itemText(const BlockAnatomy& anatomy, FieldItem item) {
    return numberText(anatomy.valueOf(item), anatomy.format().fields[item.field].count == 1 ? 6 : 4);
}

}  // namespace

QRectF AnatomyView::Table::cell(int index) const {
    const int row = index / columns;
    return firstCell.translated(index % columns * firstCell.width(), row * firstCell.height());
}

std::optional<int> AnatomyView::Table::indexAt(QPointF point) const {
    const int column = qFloor((point.x() - firstCell.left()) / firstCell.width());
    const int index = qFloor((point.y() - firstCell.top()) / firstCell.height()) * columns + column;
    return column >= 0 && column < columns && index >= 0 && index < count ? std::optional(index) : std::nullopt;
}

AnatomyView::AnatomyView(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("The block's bytes, fields and weights"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void AnatomyView::setAnatomy(std::shared_ptr<const BlockAnatomy> anatomy) {
    anatomy_ = std::move(anatomy);
    largestWeight_ = 0;
    for (const float weight : anatomy_ ? anatomy_->weights() : std::span<const float>()) {
        largestWeight_ = std::isfinite(weight) ? std::max(largestWeight_, std::abs(weight)) : largestWeight_;
    }
    layOut();
    setSelectedElement(selected_);
}

void AnatomyView::setSelectedElement(std::optional<int> element) {
    const bool exists = anatomy_ && element && *element >= 0 && *element < anatomy_->format().blockSize;
    selected_ = exists ? element : std::nullopt;
    light(litByWeight(selected_));
}

QRectF AnatomyView::rectOfBit(int bit) const {
    const QRectF byte = bytesTable().cell(bit / 8).adjusted(0, 0, -2, -1);
    // The most significant bit is on the left, as in the hex digits above it.
    return {byte.right() - (bit % 8 + 1) * byte.width() / 8, byte.top(), byte.width() / 8, byte.height()};
}

QRectF AnatomyView::rectOfWeight(int element) const {
    return weightsTable().cell(element);
}

QFont AnatomyView::hexFont() const {
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPixelSize(fontInfo().pixelSize() - 1);
    return fixed;
}

void AnatomyView::layOut() {
    tables_.clear();
    if (!anatomy_) {
        return;
    }
    const Format& format = anatomy_->format();
    const QFontMetrics metrics = fontMetrics();
    const int line = metrics.height() + 1;
    int top = 0;
    const auto add = [&](Table::Kind kind, int field, int count, int narrowest, int height) {
        const int left = metrics.horizontalAdvance(kind == Table::Kind::Items &&
                                                           (count <= 16 || format.fields[field].name.size() > 2)
                                                       ? "signs "
                                                       : "000") +
                         3;
        const int room = std::max(width() - left, narrowest);
        const int columns = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::min(room / narrowest, 32))));
        const int cellWidth = room / (count == 1 ? 1 : std::min(columns, std::max(count, 4)));
        tables_.push_back({kind, field, count, columns, QRectF(left, top, cellWidth, height)});
        top += (count + columns - 1) / columns * height + (count == 1 ? 1 : kTableGap);
    };
    const auto addField = [&](int field) {
        int widest = 0;
        for (int item = 0; item < format.fields[field].count; ++item) {
            widest = std::max(widest, metrics.horizontalAdvance(itemText(*anatomy_, {field, item})));
        }
        add(Table::Kind::Items, field, format.fields[field].count,
            std::max(widest, metrics.horizontalAdvance("00")) + 1, line);
    };
    const bool small = format.blockBytes <= 40;
    add(Table::Kind::Bytes, 0, format.blockBytes, QFontMetrics(hexFont()).horizontalAdvance("00") * (small ? 2 : 1) + 2,
        line + (small ? 5 : 1));
    // The bytes, the coloured weights and the few numbers come first, so that they fit one screen together.
    const auto addFields = [&](bool many) {
        for (int field = 0; field < std::ssize(format.fields); ++field) {
            if (const int count = format.fields[field].count; count > 0 && (count > 16) == many) {
                addField(field);
            }
        }
    };

    if (format.isPacked()) {
        add(Table::Kind::WeightColors, 0, format.blockSize, 6, format.blockSize > 64 ? 8 : line);
    }
    addFields(false);
    addFields(true);
    if (format.isPacked()) {
        add(Table::Kind::WeightValues, 0, format.blockSize, metrics.horizontalAdvance("−0.00888") + 2, line);
    }
    setMinimumHeight(top);
    update();
}

void AnatomyView::light(Lit lit) {
    lit_ = std::move(lit);
    setAccessibleDescription(lit_.words);
    update();
    emit litChanged();
}

AnatomyView::Lit AnatomyView::litByWeight(std::optional<int> element) const {
    if (!anatomy_) {
        return {};
    }
    if (!anatomy_->format().isPacked()) {
        return {element ? anatomy_->bitsOfWeight(0) : BlockBits(),
                element ? 1U : 0U,
                {},
                toQString(anatomy_->describe({}))};
    }
    if (!element) {
        return {
            .words =
                tr("w[0] = %1\n\nPoint at a weight to see the bits that make it, or at a byte to see what it serves.")
                    .arg(toQString(anatomy_->formula(0).symbols))};
    }
    const WeightFormula formula = anatomy_->formula(*element);
    Lit lit{anatomy_->bitsOfWeight(*element), {}, anatomy_->itemsOfWeight(*element)};
    lit.weights.set(*element);
    lit.words = QString("w[%1] = %2\n= %3 = %4\n%5")
                    .arg(QString::number(*element), toQString(formula.symbols), toQString(formula.numbers),
                         numberText(anatomy_->weights()[*element], 6), toQString(anatomy_->describe(lit.items.back())));
    return lit;
}

AnatomyView::Lit AnatomyView::litByItems(const std::vector<FieldItem>& items) const {
    if (items.empty()) {
        return {.words = tr("This bit is spare.")};
    }
    Lit lit{.items = items};
    QStringList served;
    for (const FieldItem item : items) {
        lit.bits |= anatomy_->bitsOf(item);
        const int count = anatomy_->format().blockSize / anatomy_->format().fields[item.field].count;
        const int first = item.item * count;
        served << (count == 1 ? QString("w[%1]").arg(first)
                              : QString("w[%1] to w[%2]").arg(first).arg(first + count - 1));
        for (int element = first; element < first + count; ++element) {
            lit.weights.set(element);
        }
    }
    lit.words = toQString(anatomy_->describe(items.front())) + tr("\nIt serves %1.").arg(served.join(", "));
    if (lit.weights.count() == 1) {
        lit.words = litByWeight(items.front().item).words;
    }
    return lit;
}

std::optional<AnatomyView::Lit> AnatomyView::litAt(QPointF point) const {
    for (const Table& table : tables_) {
        const std::optional<int> index = table.indexAt(point);
        if (!index) {
            continue;
        }
        if (table.kind == Table::Kind::Bytes) {
            const QRectF lowest = rectOfBit(8 * *index);
            const int bit = std::clamp(qFloor((lowest.right() - point.x()) / lowest.width()), 0, 7);
            return litByItems(anatomy_->itemsAt(8 * *index + bit));
        }
        return table.kind == Table::Kind::Items ? litByItems({{table.field, *index}}) : litByWeight(index);
    }
    return std::nullopt;
}

void AnatomyView::paintEvent(QPaintEvent* event) {
    const Theme theme(palette());
    QPainter painter(this);
    painter.fillRect(rect(), theme.background);
    for (const Table& table : tables_) {
        painter.setFont(font());
        paintMargin(painter, theme, table);
        painter.setFont(table.kind == Table::Kind::Bytes ? hexFont() : font());
        for (int index = 0; index < table.count; ++index) {
            if (!table.cell(index).intersects(event->rect())) {
                continue;
            }
            if (table.kind == Table::Kind::Bytes) {
                paintByte(painter, theme, index);
            } else {
                paintCell(painter, theme, table, index);
            }
        }
    }
}

void AnatomyView::paintMargin(QPainter& painter, const Theme& theme, const Table& table) const {
    const double line = fontMetrics().height();
    for (int first = 0; first < table.count; first += table.columns) {
        const QRectF row = table.cell(first);
        const bool named = first == 0 && table.kind != Table::Kind::Bytes;
        QString text = QString::number(first);
        if (named) {
            text = table.kind == Table::Kind::Items ? toQString(anatomy_->format().fields[table.field].name) : "w";
        }
        painter.setPen(named ? theme.text : theme.mutedText);
        if (named || row.height() >= line) {
            painter.drawText(QRectF(-20, row.top(), row.left() + 17, std::max(row.height(), line)),
                             Qt::AlignRight | Qt::AlignVCenter, text);
        }
    }
}

void AnatomyView::paintByte(QPainter& painter, const Theme& theme, int index) const {
    QRectF litPart;
    bool darker = false;
    for (int bit = 8 * index; bit < 8 * index + 8; ++bit) {
        const std::vector<FieldItem>& items = anatomy_->itemsAt(bit);
        // Neighbouring items of one field take turns in two shades.
        darker = bit % 8 > 0 && darker != (items != anatomy_->itemsAt(bit - 1));
        const QColor color = items.empty() ? theme.line : fieldColor(anatomy_->format().fields[items.front().field]);
        const QRectF box = rectOfBit(bit);
        painter.fillRect(box, lit_.bits[bit] ? color : theme.tint(color, darker ? 0.28 : 0.42));
        litPart |= lit_.bits[bit] ? box : QRectF();
    }
    const QRectF whole = rectOfBit(8 * index) | rectOfBit(8 * index + 7);
    painter.setPen(theme.text);
    if (!litPart.isEmpty()) {
        painter.drawRect(litPart.adjusted(-0.5, -0.5, 0, 0));
        painter.fillRect(QRectF(litPart.left(), litPart.bottom() - 2, litPart.width(), 3), theme.text);
    }
    const QString hex = QString::asprintf("%02x", std::to_integer<unsigned>(anatomy_->bytes()[index]));
    // Each digit stands over its own nibble.
    for (int digit = 0; digit < 2; ++digit) {
        painter.setPen(lit_.bits[8 * index + 5 - 3 * digit] ? QColor(Qt::black) : theme.text);
        painter.drawText(
            QRectF(whole.left() + digit * whole.width() / 2, whole.top(), whole.width() / 2, whole.height()),
            (digit == 0 ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter | Qt::TextDontClip, hex.mid(digit, 1));
    }
}

void AnatomyView::paintCell(QPainter& painter, const Theme& theme, const Table& table, int index) const {
    const QRectF box = table.cell(index).adjusted(0, 0, -1, -1);
    QColor fill;
    QString text;
    bool lit = false;
    if (table.kind == Table::Kind::Items) {
        const FieldItem item{table.field, index};
        lit = std::ranges::find(lit_.items, item) != lit_.items.end();
        fill = theme.tint(fieldColor(anatomy_->format().fields[table.field]), lit ? 1 : 0.3);
        text = itemText(*anatomy_, item);
    } else {
        const float weight = anatomy_->weights()[index];
        const bool colorsOnly = table.kind == Table::Kind::WeightColors;
        const double strength = largestWeight_ > 0 ? std::abs(weight) / largestWeight_ : 0;
        lit = lit_.weights[index];
        if (std::isfinite(weight)) {
            fill = mixColors(theme.card, weight < 0 ? theme.bad : theme.accent, strength * (colorsOnly ? 1 : 0.35));
        } else {
            fill = std::isnan(weight) ? theme.nan : theme.infinity;
        }
        text = colorsOnly ? QString() : numberText(weight, std::abs(weight) < 1e-3F ? 2 : 3);
    }
    painter.fillRect(box, fill);
    painter.setPen(inkOn(fill));
    painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
    if (lit) {
        painter.setPen(theme.text);
        painter.drawRect(box.adjusted(-0.5, -0.5, 0, 0));
    }
}

void AnatomyView::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void AnatomyView::mouseMoveEvent(QMouseEvent* event) {
    const std::optional<Lit> pointed = litAt(event->position());
    light(pointed ? *pointed : litByWeight(selected_));
}

void AnatomyView::mousePressEvent(QMouseEvent* event) {
    const std::optional<Lit> pointed = litAt(event->position());
    for (int element = 0; pointed && element < kMaxBlockSize; ++element) {
        if (pointed->weights[element]) {
            setSelectedElement(element);
            emit elementSelected(element);
            return;
        }
    }
}

void AnatomyView::leaveEvent(QEvent* /*event*/) {
    light(litByWeight(selected_));
}

void AnatomyView::keyPressEvent(QKeyEvent* event) {
    if (!anatomy_ || event->key() < Qt::Key_Left || event->key() > Qt::Key_Down) {
        QWidget::keyPressEvent(event);
        return;
    }
    const int row = weightsTable().columns;
    const int step = std::array{-1, -row, 1, row}[event->key() - Qt::Key_Left];
    const int element = selected_ ? std::clamp(*selected_ + step, 0, anatomy_->format().blockSize - 1) : 0;
    setSelectedElement(element);
    emit elementSelected(element);
}

}  // namespace quantlens
