#pragma once

#include <array>
#include <vector>

#include "widgets/base/theme.h"
#include "widgets/canvas/cell_source.h"

namespace quantlens {

/// One entry of a legend: a swatch or a bar, with words before and after it.
struct LegendEntry {
    QString before;
    std::vector<QColor> colors;
    QString after;
};

/// The colour of each number on one scale, and the legend that explains it.
class CellColors {
public:
    /// Only a Magnitude scale needs the range.
    CellColors(const CellLayout& layout, CellRange range, const Theme& theme);

    [[nodiscard]] QRgb operator()(float magnitude) const;
    /// Without NaN and Inf, which a legend lists only where they occur.
    [[nodiscard]] std::vector<LegendEntry> legend() const;

private:
    static constexpr int kLevels = 256;
    [[nodiscard]] int levelOf(float magnitude) const;
    [[nodiscard]] LegendEntry bar(const QString& before, int firstLevel, int lastLevel, const QString& after) const;

    CellScale scale_;
    float top_;
    /// Bends the ramp so that the mean has a middle colour, whether the top is an outlier or ordinary.
    float exponent_ = 1;
    std::array<QRgb, kLevels> levels_{};
    QRgb nan_;
    QRgb infinity_;
};

}  // namespace quantlens
