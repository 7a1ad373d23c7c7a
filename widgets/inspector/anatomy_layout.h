#pragma once

#include <QFont>
#include <QRectF>

#include <optional>
#include <vector>

#include "core/analysis/block_anatomy.h"

namespace quantlens {

/// Equal cells in rows, with room for a name on their left.
struct AnatomyTable {
    enum class Kind : std::uint8_t { Bytes, Items, WeightColors, WeightValues };

    Kind kind;
    /// Whose items it holds, if it holds items.
    int field;
    int count;
    int columns;
    QRectF firstCell;

    [[nodiscard]] QRectF cell(int index) const;
    [[nodiscard]] std::optional<int> indexAt(QPointF point) const;
};

/// Where a block's bytes, field items and weights go in a column of some width.
struct AnatomyLayout {
    AnatomyLayout() = default;
    AnatomyLayout(const BlockAnatomy& anatomy, const QFont& font, int width);

    /// The coloured weights, or a dense format's one value.
    [[nodiscard]] const AnatomyTable& weightsTable() const { return tables[1]; }
    [[nodiscard]] QRectF rectOfBit(int bit) const;
    /// The bit of that byte which lies under `x`.
    [[nodiscard]] int bitAt(int byte, double x) const;

    /// From the top down, the bytes first.
    std::vector<AnatomyTable> tables;
    QFont hexFont;
    int height = 0;
};

/// What an item's cell says.
QString itemText(const BlockAnatomy& anatomy, FieldItem item);

}  // namespace quantlens
