#include "widgets/inspector/highlight.h"

#include <QObject>
#include <QStringList>

#include "widgets/base/text.h"

namespace quantlens {

Highlight highlightOfWeight(const BlockAnatomy& anatomy, std::optional<int> element) {
    if (!anatomy.format().isPacked()) {
        return {
            element ? anatomy.bitsOfWeight(0) : BlockBits(), element ? 1U : 0U, {}, toQString(anatomy.describe({}))};
    }
    if (!element) {
        return {
            .words =
                QObject::tr(
                    "w[0] = %1\n\nPoint at a weight to see the bits that make it, or at a byte to see what it serves.")
                    .arg(toQString(anatomy.formula(0).symbols))};
    }
    const WeightFormula formula = anatomy.formula(*element);
    Highlight lit{anatomy.bitsOfWeight(*element), {}, anatomy.itemsOfWeight(*element)};
    lit.weights.set(*element);
    lit.words = QString("w[%1] = %2\n= %3 = %4\n%5")
                    .arg(QString::number(*element), toQString(formula.symbols), toQString(formula.numbers),
                         numberText(anatomy.weights()[*element], 6), toQString(anatomy.describe(lit.items.back())));
    return lit;
}

Highlight highlightOfItems(const BlockAnatomy& anatomy, const std::vector<FieldItem>& items) {
    if (items.empty()) {
        return {.words = QObject::tr("This bit is spare.")};
    }
    Highlight lit{.items = items};
    QStringList served;
    for (const FieldItem item : items) {
        lit.bits |= anatomy.bitsOf(item);
        const int count = anatomy.format().blockSize / anatomy.format().fields[item.field].count;
        const int first = item.item * count;
        served << (count == 1 ? QString("w[%1]").arg(first)
                              : QString("w[%1] to w[%2]").arg(first).arg(first + count - 1));
        for (int element = first; element < first + count; ++element) {
            lit.weights.set(element);
        }
    }
    lit.words = toQString(anatomy.describe(items.front())) + QObject::tr("\nIt serves %1.").arg(served.join(", "));
    if (lit.weights.count() == 1) {
        lit.words = highlightOfWeight(anatomy, items.front().item).words;
    }
    return lit;
}

}  // namespace quantlens
