#include "core/format/fields.h"

#include "core/format/item_values.h"

namespace quantlens {
namespace {

/// Calls `visit(byte, bitInByte, mask, bitInItem)` for each byte that holds some of the slice's bits of an item.
template <class Visit>
void forEachByte(const Slice& slice, int item, const Visit& visit) {
    const int first = slice.bitOf(item);
    for (int done = 0; done < slice.width;) {
        const int bit = first + done;
        const int width = std::min(8 - bit % 8, slice.width - done);
        visit(bit / 8, bit % 8, (1U << width) - 1, slice.shift + done);
        done += width;
    }
}

std::byte withBase3Digit(std::byte packed, int digit, unsigned value) {
    unsigned number = 0;
    for (int place = 0; place < static_cast<int>(kPowersOfThree.size()); ++place) {
        number = number * 3 + (place == digit ? value : base3Digit(std::to_integer<unsigned>(packed), place));
    }
    // Rounding up keeps the fraction inside the interval that its five digits name.
    return static_cast<std::byte>((number * 256 + 242) / 243);
}

}  // namespace

std::uint64_t readItem(const Field& field, int item, const std::byte* block) {
    std::uint64_t stored = 0;
    for (const Slice& slice : field.slices) {
        if (!slice.holds(item)) {
            continue;
        }
        forEachByte(slice, item, [&](int byte, int bit, unsigned mask, int shift) {
            stored |= ((std::to_integer<std::uint64_t>(block[byte]) >> bit) & mask) << shift;
        });
        if (field.encoding == Encoding::Base3) {
            return base3Digit(stored, slice.digit(item, 1));
        }
    }
    return stored;
}

void writeItem(const Field& field, int item, std::uint64_t stored, std::byte* block) {
    for (const Slice& slice : field.slices) {
        if (!slice.holds(item)) {
            continue;
        }
        forEachByte(slice, item, [&](int byte, int bit, unsigned mask, int shift) {
            block[byte] = field.encoding == Encoding::Base3
                              ? withBase3Digit(block[byte], slice.digit(item, 1), stored)
                              : (block[byte] & ~static_cast<std::byte>(mask << bit)) |
                                    static_cast<std::byte>(((stored >> shift) & mask) << bit);
        });
    }
}

double itemValue(const Field& field, std::uint64_t stored) {
    if (field.isFloat() || field.role == Role::Value) {
        return realValue<double>(field.encoding, field.width(), stored);
    }
    return integerValue(field, field.width(), stored);
}

}  // namespace quantlens
