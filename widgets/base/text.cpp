#include "widgets/base/text.h"

#include <QLabel>

#include <cmath>

#include "core/support/text.h"

namespace quantlens {

QString toQString(std::string_view text) {
    return QString::fromUtf8(text.data(), std::ssize(text));
}

QString plainTooltip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QLabel* plainLabel(const QString& text, QWidget* parent) {
    auto* label = new QLabel(parent);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* headingLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setWeight(QFont::DemiBold);
    label->setFont(font);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QLabel* paragraphLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QSizePolicy policy = label->sizePolicy();
    policy.setHorizontalPolicy(QSizePolicy::Ignored);
    label->setSizePolicy(policy);
    return label;
}

QString countText(std::int64_t count) {
    return toQString(grouped(count));
}

QString countText(std::int64_t count, const QString& noun) {
    return toQString(counted(count, noun.toStdString()));
}

QString bytesText(std::int64_t bytes) {
    auto size = static_cast<double>(bytes);
    for (const char* unit : {" B", " kB", " MB", " GB"}) {
        if (size < 999.5) {
            return numberText(size, 3) + unit;
        }
        size /= 1000;
    }
    return numberText(size) + " TB";
}

QString numberText(double value, int digits) {
    if (std::isnan(value)) {
        return "NaN";
    }
    const QString size = std::isinf(value) ? "Inf" : QString::number(std::abs(value), 'g', digits);
    return (value < 0 ? "−" : "") + QString(size).replace("e-0", "e-").replace("e+0", "e").replace("e+", "e");
}

QString timeText(double milliseconds) {
    if (milliseconds < 0.1) {
        return numberText(milliseconds * 1000, 3) + " µs";
    }
    return milliseconds < 999.5 ? numberText(milliseconds, 3) + " ms" : numberText(milliseconds / 1000, 3) + " s";
}

QString pairText(std::int64_t first, std::int64_t second) {
    return QString("(%1, %2)").arg(first).arg(second);
}

}  // namespace quantlens
