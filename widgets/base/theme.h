#pragma once

#include <QColor>
#include <QPalette>

#include <cstdint>

namespace quantlens {

/// The colours of the views, which follow a widget's light or dark palette. Every pair that a user must tell apart
/// differs in lightness or along the blue–orange axis, so that it survives colour blindness.
struct Theme {
    explicit Theme(const QPalette& palette);

    bool dark;
    QColor background;
    QColor text;
    QColor mutedText;
    QColor line;  ///< Frames, axes and separators.
    QColor card;  ///< A surface that stands out a little from the background.
    QColor accent;
    QColor good;
    QColor warning;
    QColor bad;
    QColor nan;
    QColor infinity;

    /// `color` as a faint fill on which `text` stays legible.
    [[nodiscard]] QColor tint(const QColor& color, double strength = 0.18) const;
};

inline constexpr int kCategoryColors = 8;

/// One of `kCategoryColors` distinct colours, which then repeat.
QColor categoryColor(std::int64_t index);
/// A ramp that grows evenly lighter from 0 to 1.
QColor rampColor(double position);
/// `share` of `second` and the rest of `first`.
QColor mixColors(const QColor& first, const QColor& second, double share);
/// Black or white, whichever reads better on `fill`.
QColor inkOn(const QColor& fill);

/// For a user who overrides the system's palette.
QPalette lightPalette();
QPalette darkPalette();

}  // namespace quantlens
