#pragma once

#include <QString>

#include <optional>

#include "core/analysis/block_anatomy.h"

namespace quantlens {

/// The bits, weights and items of a block that light up together, and the words that say how they belong together.
struct Highlight {
    BlockBits bits;
    std::bitset<kMaxBlockSize> weights;
    std::vector<FieldItem> items;
    QString words;
};

/// A weight and all that makes it. With no weight, only the format's formula.
Highlight highlightOfWeight(const BlockAnatomy& anatomy, std::optional<int> element);
/// The items and the weights that they serve. A spare bit has no items.
Highlight highlightOfItems(const BlockAnatomy& anatomy, const std::vector<FieldItem>& items);

}  // namespace quantlens
