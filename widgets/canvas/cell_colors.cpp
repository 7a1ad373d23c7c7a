#include "widgets/canvas/cell_colors.h"

#include <algorithm>
#include <cmath>

#include "widgets/base/text.h"

namespace quantlens {
namespace {

/// An Excess scale spans this many powers of ten on each side of the tolerance.
constexpr float kExcessDecades = 6;

/// Quiet blues within the tolerance, and a jump to loud oranges past it.
QColor excessColor(double position, const Theme& theme) {
    if (position < 0.5) {
        return theme.tint(theme.accent, 0.06 + 0.8 * position);
    }
    return theme.dark ? mixColors(0xE8590C, 0xFFD54A, 2 * position - 1)
                      : mixColors(0xFF9500, 0xA82400, 2 * position - 1);
}

}  // namespace

CellColors::CellColors(const CellLayout& layout, CellRange range, const Theme& theme)
    : scale_(layout.scale),
      top_(layout.scale == CellScale::Index ? static_cast<float>(layout.indexCount - 1) : range.largest),
      nan_(theme.nan.rgb()),
      infinity_(theme.infinity.rgb()) {
    if (range.mean > 0 && range.mean < range.largest) {
        exponent_ = std::clamp(std::log(0.4F) / std::log(range.mean / range.largest), 0.25F, 3.0F);
    }
    const std::array matches{theme.tint(theme.accent, 0.25), categoryColor(1), theme.bad.darker(150)};
    for (int level = 0; level < kLevels; ++level) {
        const double position = level / (kLevels - 1.0);
        QColor color = rampColor(position);
        if (scale_ == CellScale::Excess) {
            color = excessColor(position, theme);
        } else if (scale_ == CellScale::Match) {
            color = matches[level % matches.size()];
        } else if (scale_ == CellScale::Index && top_ < kCategoryColors) {
            color = categoryColor(level);
        }
        levels_[level] = color.rgb();
    }
}

QRgb CellColors::operator()(float magnitude) const {
    if (!std::isfinite(magnitude)) {
        return std::isnan(magnitude) ? nan_ : infinity_;
    }
    return levels_[levelOf(magnitude)];
}

int CellColors::levelOf(float magnitude) const {
    const auto spread = [](float share, int levels) {
        return static_cast<int>(std::clamp(share, 0.0F, 1.0F) * static_cast<float>(levels - 1));
    };
    switch (scale_) {
        case CellScale::Index:
            return top_ < kCategoryColors ? static_cast<int>(magnitude) : spread(magnitude / top_, kLevels);
        case CellScale::Magnitude:
            return top_ > 0 ? spread(std::pow(magnitude / top_, exponent_), kLevels) : 0;
        case CellScale::Excess: {
            const float share = std::log10(magnitude) / kExcessDecades;
            return magnitude > 1 ? kLevels / 2 + spread(share, kLevels / 2) : spread(share + 1, kLevels / 2);
        }
        case CellScale::Match:
            return static_cast<int>(magnitude);
    }
    return 0;
}

LegendEntry CellColors::bar(const QString& before, int firstLevel, int lastLevel, const QString& after) const {
    return {before, {levels_.begin() + firstLevel, levels_.begin() + lastLevel + 1}, after};
}

std::vector<LegendEntry> CellColors::legend() const {
    switch (scale_) {
        case CellScale::Index:
            return {bar("0", 0, levelOf(top_), countText(static_cast<std::int64_t>(top_)))};
        case CellScale::Magnitude:
            if (top_ == 0) {
                return {bar({}, 0, 0, "0")};
            }
            return {bar("0", 0, kLevels / 2 - 1, numberText(top_ * std::pow(0.5F, 1 / exponent_), 2)),
                    bar({}, kLevels / 2, kLevels - 1, numberText(top_, 3))};
        case CellScale::Excess:
            return {bar("0", 0, kLevels / 2 - 1, "1"), bar({}, kLevels / 2, kLevels - 1, "10⁶ ✗")};
        case CellScale::Match:
            return {bar({}, 0, 0, "its own"), bar({}, 1, 1, "another"), bar({}, 2, 2, "garbled")};
    }
    return {};
}

}  // namespace quantlens
