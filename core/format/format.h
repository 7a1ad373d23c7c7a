#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace quantlens {

inline constexpr int kMaxBlockSize = 256;
inline constexpr int kMaxBlockBytes = 256;
/// No format changes its scale more often than every 16 weights.
inline constexpr int kMaxGroups = kMaxBlockSize / 16;

/// What a field is for. Every block format is a case of one formula, in which an absent field drops out:
///
///     weight = factor · Scale · SubScale · level  +  minimumSign · Minimum · SubMinimum
///     level  = ±(Code, or what Code selects from the levels or the codebook) + Shift,   with ± from Signs
enum class Role : std::uint8_t { None, Value, Scale, Minimum, SubScale, SubMinimum, Code, Signs, Shift };

/// How an item's bits spell a number.
enum class Encoding : std::uint8_t {
    Unsigned,
    Signed,
    Base3,       ///< A byte holds up to five digits as a fraction of 256. The slice's second step picks the digit.
    EvenParity,  ///< Seven stored bits, and an eighth that makes the number of ones even.
    F16,
    BF16,
    F32,
    F64,
    E8M0,   ///< A bare exponent: 2^(bits − 127).
    UE4M3,  ///< An unsigned 8-bit float. Its NaN pattern, 0x7F, reads as zero, as in ggml.
};

/// One digit of an item's index: it takes `count` values, which lie `bits` apart.
struct Step {
    int count = 1;
    int bits = 0;
};

/// `width` adjacent bits of each of a range of items. Bit n of a block is bit n % 8 of byte n / 8.
/// Q4_0's nibbles are the steps {16, 8}, {2, 4}: sixteen items a byte apart, then the same four bits higher.
struct Slice {
    std::string_view name;  ///< The member of ggml's block struct that holds these bits.
    int firstBit = 0;
    int width = 0;                ///< Zero marks an unused slice.
    std::array<Step, 3> steps{};  ///< Fastest first.
    int shift = 0;                ///< Where these bits go in the item.
    int firstItem = 0;

    [[nodiscard]] constexpr int itemCount() const { return steps[0].count * steps[1].count * steps[2].count; }
    [[nodiscard]] constexpr bool holds(int item) const {
        return width > 0 && item >= firstItem && item < firstItem + itemCount();
    }
    [[nodiscard]] constexpr int digit(int item, int step) const {
        int rest = item - firstItem;
        for (int faster = 0; faster < step; ++faster) {
            rest /= steps[faster].count;
        }
        return rest % steps[step].count;
    }
    [[nodiscard]] constexpr int bitOf(int item) const {
        return firstBit + digit(item, 0) * steps[0].bits + digit(item, 1) * steps[1].bits +
               digit(item, 2) * steps[2].bits;
    }
};

/// `count` numbers that share a block's weights evenly: item i serves weights [i, i + 1) · blockSize / count.
struct Field {
    std::string_view name;  ///< Its symbol in the formula.
    Role role = Role::None;
    Encoding encoding = Encoding::Unsigned;
    int count = 0;
    std::array<Slice, 4> slices{};
    /// An integer item stands for `stored · multiplier + bias`. A zero point is a negative bias.
    int multiplier = 1;
    int bias = 0;

    /// Stored bits per item.
    [[nodiscard]] constexpr int width() const {
        int bits = 0;
        for (const Slice& slice : slices) {
            bits = std::max(bits, slice.shift + slice.width);
        }
        return bits;
    }
    [[nodiscard]] constexpr bool isFloat() const { return encoding >= Encoding::F16; }
};

/// The one description of a format. The decoder, the encoder, the SIMD unpackers, the inspector and the faults all
/// read it. A changed copy is a valid description too, and decodes as it says. Dense formats have one weight a block.
struct Format {
    std::string_view name;
    int ggmlType = -1;
    int blockSize = 1;
    int blockBytes = 0;
    std::array<Field, 5> fields{};
    float factor = 1.0F;
    float minimumSign = 1.0F;
    /// If not empty, codes (or a codebook's digits) are indices into this list.
    std::span<const std::int8_t> levels{};
    /// If not empty, a code selects an entry of `blockSize / count` weights, one hex digit each, lowest first.
    std::span<const std::uint32_t> codebook{};

    [[nodiscard]] constexpr bool isPacked() const { return blockSize > 1; }
    /// The position in `fields` of the field with this role, or −1.
    [[nodiscard]] constexpr int indexOf(Role role) const {
        for (int i = 0; i < static_cast<int>(fields.size()); ++i) {
            if (fields[i].role == role) {
                return i;
            }
        }
        return -1;
    }
    [[nodiscard]] constexpr bool has(Role role) const { return indexOf(role) >= 0; }
    /// The format must have the role.
    [[nodiscard]] constexpr const Field& field(Role role) const { return fields[indexOf(role)]; }
    [[nodiscard]] constexpr Field& field(Role role) { return fields[indexOf(role)]; }
    /// Which item of a field serves a weight.
    [[nodiscard]] constexpr int itemOf(const Field& of, int element) const { return element / (blockSize / of.count); }
    /// How many consecutive weights of a packed format share their scale and minimum.
    [[nodiscard]] constexpr int groupSize() const {
        return blockSize / field(has(Role::SubScale) ? Role::SubScale : Role::Scale).count;
    }
    /// `elements` must be whole blocks.
    [[nodiscard]] constexpr std::int64_t bytesFor(std::int64_t elements) const {
        return elements / blockSize * blockBytes;
    }
};

}  // namespace quantlens
