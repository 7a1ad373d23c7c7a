#pragma once

#include "core/format/item_values.h"
#include "core/kernels/simd/vectors.h"

namespace quantlens::simd {

/// Reads the fields of a format's description out of one row-interleaved tile, for the rows of one vector. Positions
/// are template arguments, so each read compiles to a load and a few shifts and masks.
template <class V, const Format& F>
struct TileFields {
    using Words = typename V::Words;
    using Floats = typename V::Floats;
    using Octets = typename V::Octets;

    const std::byte* tile;
    std::ptrdiff_t firstRow;

    /// One item's stored bits in each lane.
    template <Role R, int Item>
    [[nodiscard]] Words stored() const {
        return sliceOfItem<R, Item, 0>() | sliceOfItem<R, Item, 1>() | sliceOfItem<R, Item, 2>() |
               sliceOfItem<R, Item, 3>();
    }

    /// The stored bits of four consecutive items, a byte each.
    template <Role R, int First>
    [[nodiscard]] Words storedQuad() const {
        return sliceOfQuad<R, First, 0>() | sliceOfQuad<R, First, 1>() | sliceOfQuad<R, First, 2>() |
               sliceOfQuad<R, First, 3>();
    }

    /// The number that an item stands for. A Scale's is multiplied by the format's factor.
    template <Role R, int Item>
    [[nodiscard]] Floats value() const {
        constexpr const Field& kField = F.field(R);
        constexpr float kFactor = R == Role::Scale ? F.factor : (R == Role::Minimum ? F.minimumSign : 1.0F);
        if constexpr (kField.encoding == Encoding::E8M0) {
            const Words bits = stored<R, Item>();
            const auto isSubnormal = reinterpret_cast<typename V::Ints>(bits) < 2;
            return reinterpret_cast<Floats>(isSubnormal ? (bits + 1U) << 21U : (bits - 1U) << 23U) * (2 * kFactor);
        } else if constexpr (kField.encoding == Encoding::UE4M3) {
            const Words bits = stored<R, Item>();
            return V::fromHalves(bits == 0x7FU ? Words{} : (bits & 0x7FU) << 7U) * (256 * kFactor);
        } else if constexpr (kField.encoding == Encoding::F16) {
            constexpr Piece kPiece = pieceAt(F, kField.slices[0].firstBit / 8);
            if constexpr (kPiece.size == 2) {
                return V::loadHalves(addressOf(kPiece)) * kFactor;
            } else {
                return V::fromHalves(stored<R, Item>()) * kFactor;
            }
        } else {
            return integerValue<R>(stored<R, Item>());
        }
    }

    template <Role R>
    static Floats integerValue(Words bits) {
        static_assert(F.field(R).encoding == Encoding::Unsigned);
        constexpr auto kMultiplier = static_cast<std::uint32_t>(F.field(R).multiplier);
        constexpr auto kBias = static_cast<std::uint32_t>(F.field(R).bias);
        return toFloats<V>(bits * kMultiplier + kBias);
    }

private:
    [[nodiscard]] const std::byte* addressOf(Piece piece) const {
        return tile + std::ptrdiff_t{kTileRows} * piece.first + firstRow * piece.size;
    }

    template <Piece P>
    [[nodiscard]] Words piece() const {
        static_assert(P.size != 3);
        if constexpr (P.size == 4) {
            return load<Words>(addressOf(P));
        } else if constexpr (P.size == 2) {
            return V::loadShorts(addressOf(P));
        } else {
            return V::loadBytes(addressOf(P));
        }
    }

    /// Moves bits from position `From` to `To`, and keeps those in `Mask`.
    template <int From, int To, std::uint32_t Mask>
    static Words moved(Words words) {
        if constexpr (From >= To) {
            return (words >> (From - To)) & Mask;
        } else {
            return (words << (To - From)) & Mask;
        }
    }

    template <Role R, int Item, int Index>
    [[nodiscard]] Words sliceOfItem() const {
        constexpr const Slice& kSlice = F.field(R).slices[Index];
        if constexpr (kSlice.holds(Item)) {
            constexpr Piece kPiece = pieceAt(F, kSlice.bitOf(Item) / 8);
            constexpr int kBit = kSlice.bitOf(Item) - 8 * kPiece.first;
            static_assert(kBit + kSlice.width <= 8 * kPiece.size, "a slice of an item lies in one piece");
            if constexpr (kSlice.width == 8 && kSlice.shift == 0 && kBit % 8 == 0 && kPiece.size == 4) {
                return byteOf<V, kBit / 8>(piece<kPiece>());
            } else {
                return moved<kBit, kSlice.shift, ((1U << kSlice.width) - 1) << kSlice.shift>(piece<kPiece>());
            }
        } else {
            return Words{};
        }
    }

    template <Role R, int First, int Index>
    [[nodiscard]] Words sliceOfQuad() const {
        constexpr const Slice& kSlice = F.field(R).slices[Index];
        if constexpr (kSlice.holds(First)) {
            constexpr Piece kPiece = pieceAt(F, kSlice.bitOf(First) / 8);
            constexpr int kBit = kSlice.bitOf(First) - 8 * kPiece.first;
            constexpr int kSpacing = (kSlice.bitOf(First + 3) - kSlice.bitOf(First)) / 3;
            constexpr std::uint32_t kMask = inEachByte(((1U << kSlice.width) - 1) << kSlice.shift);
            static_assert(kPiece.size == 4 && kBit + 3 * kSpacing < 32, "a slice of a quad lies in one word");
            const Words word = piece<kPiece>();
            if constexpr (F.field(R).encoding == Encoding::Base3) {
                return base3Digits<kPowersOfThree[kSlice.digit(First, 1)]>(word);
            } else if constexpr (kSpacing == 8 && kBit != kSlice.shift) {
                // Masking first makes the load part of the same instruction, which the compiler would undo.
                constexpr std::uint32_t kStoredMask = inEachByte(((1U << kSlice.width) - 1) << kBit);
                return moved<kBit, kSlice.shift, ~0U>(V::pinned(word & kStoredMask));
            } else if constexpr (kSpacing == 8) {
                return word & kMask;
            } else if constexpr (kSpacing == 1) {
                constexpr int kValue = (1 << kSlice.shift) * F.field(R).multiplier;
                return V::template whereSet<0x08040201U << (kBit % 8), kValue>(
                    V::template pickBytes<inEachByte(kBit / 8)>(word));
            } else {
                static_assert(kSpacing == 2);
                Words spread = byteOf<V, kBit / 8>(word);
                spread |= spread << 12U;
                return moved<0, kSlice.shift, kMask>(spread | spread << 6U);
            }
        } else {
            return Words{};
        }
    }

    /// `base3Digit` of every byte. A digit is how many of the thirds of 256 the shifted fraction has passed.
    template <unsigned Power>
    static Words base3Digits(Words bytes) {
        constexpr auto kPower = static_cast<std::uint16_t>(Power);
        const auto pairs = reinterpret_cast<typename V::Shorts>(bytes);
        const auto fractions =
            reinterpret_cast<Octets>((((pairs * kPower) & 0x00FFU) | (pairs & 0xFF00U) * kPower) ^ 0x8080U);
        return reinterpret_cast<Words>(-(fractions > 85 - 128) - (fractions > 170 - 128));
    }
};

}  // namespace quantlens::simd
