#include "widgets/base/theme.h"

#include <algorithm>
#include <array>

namespace quantlens {
namespace {

/// Masataka Okabe and Kei Ito's colours for colour-blind readers, with grey for their black.
constexpr std::array<QRgb, kCategoryColors> kOkabeIto{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                                      0x56B4E9, 0xD55E00, 0xF0E442, 0x999999};

/// Evenly spaced stops of viridis, by Stéfan van der Walt and Nathaniel Smith (CC0).
constexpr std::array<QRgb, 9> kViridis{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                                       0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};

QPalette paletteFrom(const QColor& window, const QColor& base, const QColor& text, const QColor& highlight) {
    QPalette palette(mixColors(window, Qt::white, 0.06), window);
    const QColor faded = mixColors(text, window, 0.5);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, faded);
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, mixColors(base, text, 0.04));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::PlaceholderText, faded);
    palette.setColor(QPalette::Highlight, highlight);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, Theme(palette).accent);
    return palette;
}

}  // namespace

Theme::Theme(const QPalette& palette)
    : dark(palette.color(QPalette::Active, QPalette::Base).lightness() < 128),
      background(palette.color(QPalette::Active, QPalette::Base)),
      text(palette.color(QPalette::Active, QPalette::Text)),
      mutedText(mixColors(text, background, 0.33)),
      line(mixColors(text, background, 0.78)),
      card(mixColors(background, text, 0.055)),
      accent(dark ? 0x56B4E9 : 0x0072B2),
      good(dark ? 0x3CC9A0 : 0x00795A),
      warning(dark ? 0xF0B429 : 0x9A6700),
      bad(dark ? 0xFF8248 : 0xC44A00),
      nan(0xFF2BD6),
      infinity(dark ? 0xFFFFFF : 0x000000) {}

QColor Theme::tint(const QColor& color, double strength) const {
    return mixColors(background, color, strength);
}

QColor categoryColor(std::int64_t index) {
    return kOkabeIto[static_cast<std::uint64_t>(index) % kCategoryColors];
}

QColor rampColor(double position) {
    constexpr int kLastStop = kViridis.size() - 1;
    const double scaled = std::clamp(position, 0.0, 1.0) * kLastStop;
    const int stop = std::min(static_cast<int>(scaled), kLastStop - 1);
    return mixColors(kViridis[stop], kViridis[stop + 1], scaled - stop);
}

QColor mixColors(const QColor& first, const QColor& second, double share) {
    const auto mix = [share](int from, int to) { return qRound(from + (to - from) * share); };
    return {mix(first.red(), second.red()), mix(first.green(), second.green()), mix(first.blue(), second.blue())};
}

QColor inkOn(const QColor& fill) {
    return 299 * fill.red() + 587 * fill.green() + 114 * fill.blue() > 118'000 ? Qt::black : Qt::white;
}

QPalette lightPalette() {
    return paletteFrom(0xF1F2F4, 0xFFFFFF, 0x1C1F24, 0x0072B2);
}

QPalette darkPalette() {
    return paletteFrom(0x2A2D32, 0x1C1E22, 0xE4E6EA, 0x1F6FA8);
}

}  // namespace quantlens
