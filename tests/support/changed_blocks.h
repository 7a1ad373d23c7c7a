#pragma once

#include "core/format/fields.h"
#include "core/tensor/tensor_view.h"

namespace quantlens::test {

/// A copy of a canonical weight with `change` applied to each block.
template <class Change>
TensorView withBlocksChanged(const TensorView& weight, const Change& change) {
    const HeapBytes copy = Bytes::allocate(weight.touchedBytes());
    weight.storage().bytes().copyInto(0, copy.writable);
    for (std::int64_t slot = 0; slot < weight.storage().grid().count(); ++slot) {
        change(weight.storage().grid().blockAt(BlockOrder::Canonical, slot),
               &copy.writable[slot * weight.format().blockBytes]);
    }
    return weight.withBytes(copy.bytes);
}

/// Each row has one extreme bit pattern in all of a field's integers, which gives the largest sums that a kernel can
/// meet. In the second band, two opposite codes take turns.
inline TensorView withExtremeCodes(const TensorView& weight) {
    return withBlocksChanged(weight, [&](BlockIndex at, std::byte* block) {
        for (const Field& field : weight.format().fields) {
            for (int item = 0; item < field.count && !field.isFloat(); ++item) {
                const std::uint64_t ones = field.encoding == Encoding::Base3 ? 2 : (1U << field.width()) - 1;
                const std::array<std::uint64_t, 4> patterns{0, ones, ones / 2, ones / 2 + 1};
                const std::int64_t code = at.row ^ (at.row < kTileRows ? 0 : item % 2);
                writeItem(field, item, patterns[(field.role == Role::Code ? code : at.row / 4) % 4], block);
            }
        }
    });
}

}  // namespace quantlens::test
