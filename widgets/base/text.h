#pragma once

#include <QString>

#include <cstdint>
#include <string_view>

class QLabel;
class QWidget;

namespace quantlens {

/// The library's text is UTF-8.
QString toQString(std::string_view text);

/// A tooltip that shows `text` as it is, wrapped. Qt would take a bare string that has tags in it for HTML.
QString plainTooltip(const QString& text);

/// A label that never takes its text for HTML.
QLabel* plainLabel(const QString& text = {}, QWidget* parent = nullptr);

/// The same in a heavier weight, which never widens its panel.
QLabel* headingLabel(const QString& text = {});

/// Plain text that wraps and can be selected.
QLabel* paragraphLabel(const QString& text = {});

/// Such as "221,904". A count is never negative.
QString countText(std::int64_t count);
/// Such as "1 block" or "1,024 blocks".
QString countText(std::int64_t count, const QString& noun);
/// Such as "144 B" or "1.33 MB".
QString bytesText(std::int64_t bytes);
/// With a real minus sign, and "NaN" or "Inf" where due.
QString numberText(double value, int digits = 4);
/// Such as "41 µs", "0.41 ms" or "1.2 s".
QString timeText(double milliseconds);
/// Such as "(5, 2)", for a block or an output cell.
QString pairText(std::int64_t first, std::int64_t second);

}  // namespace quantlens
