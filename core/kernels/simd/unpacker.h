#pragma once

#include "core/kernels/simd/block_factors.h"
#include "core/kernels/simd/code_range.h"

namespace quantlens::simd {

/// Consecutive row-interleaved tiles of one band, and the memory to prefetch while each of them is read.
struct TileRun {
    const std::byte* tiles;
    std::int64_t count;
    const std::byte* ahead;
    std::int64_t aheadStride;
    /// More than one means the same tiles of the following bands too.
    std::int64_t bands = 1;
    std::int64_t bandStride = 0;
};

/// Slab `Index` of one tile, unpacked on demand. It is the only code that depends on a format, and it follows from the
/// format's description. `part` is which of the tile's vectors is wanted.
template <class V, const Format& F, int Index>
struct PackedSlab {
    using Words = typename V::Words;
    using Floats = typename V::Floats;

    const std::byte* tile;
    /// One for each part.
    const BlockFactors<V, F>* factors;

    template <int Quad>
    [[nodiscard]] Words codes(int part) const {
        constexpr int kFirst = Index * kSlabSize + 4 * Quad;
        if constexpr (!F.codebook.empty()) {
            return codesOfLevels(codebookDigits<kFirst>(part) | modifiers<kFirst>(part));
        } else if constexpr (!F.levels.empty()) {
            return codesOfLevels(fields(part).template storedQuad<Role::Code, kFirst>());
        } else if constexpr (F.field(Role::Code).encoding == Encoding::Signed) {
            return fields(part).template storedQuad<Role::Code, kFirst>() ^ inEachByte(codeRangeOf(F).zero);
        } else {
            static_assert(F.field(Role::Code).multiplier == 1 || F.field(Role::Code).width() == 1);
            return fields(part).template storedQuad<Role::Code, kFirst>();
        }
    }

    template <int Group>
    [[nodiscard]] Floats scale(int part) const {
        return factors[part].template scale<Index * kSlabSize + Group * 16>();
    }

    template <int Group>
    [[nodiscard]] Floats offset(int part) const {
        return factors[part].template offset<Index * kSlabSize + Group * 16>();
    }

private:
    [[nodiscard]] TileFields<V, F> fields(int part) const { return {tile, part * V::kLanes}; }

    static Words codesOfLevels(Words indices) {
        static constexpr std::array<std::uint8_t, 16> kTable = codeTableOf(F);
        return V::lookUp(kTable.data(), indices);
    }

    template <int First>
    [[nodiscard]] Words codebookDigits(int part) const {
        constexpr int kEntrySize = F.blockSize / F.field(Role::Code).count;
        const Words entries =
            V::gather(kCodebookByQuads<F>.data(), fields(part).template stored<Role::Code, First / kEntrySize>());
        return kEntrySize == 4 ? entries : (entries >> (First % 8)) & inEachByte(0xF);
    }

    template <int First>
    [[nodiscard]] Words modifiers(int part) const {
        if constexpr (F.has(Role::Shift)) {
            const Words bit = fields(part).template stored<Role::Shift, F.itemOf(F.field(Role::Shift), First)>();
            return V::template pickBytes<0>(bit * std::uint32_t{kModifierBit});
        } else {
            Words signs = fields(part).template stored<Role::Signs, First / 8>();
            if constexpr (F.field(Role::Signs).encoding == Encoding::EvenParity && First % 8 == 4) {
                static constexpr std::array<std::uint8_t, 16> kParity{0,   128, 128, 0,   128, 0,   0,   128,
                                                                      128, 0,   0,   128, 0,   128, 128, 0};
                signs |= V::lookUp(kParity.data(), (signs ^ signs >> 4U) & 0xFU);
            }
            return V::template whereSet<0x08040201U << (First % 8), kModifierBit>(V::template pickBytes<0>(signs));
        }
    }
};

/// Calls `body(tile, ahead, band, firstSlab)` for every tile of the run, with the bands taking turns.
template <const Format& F, class Body>
inline void forEachTile(TileRun run, const Body& body) {
    for (std::int64_t tile = 0; tile < run.count; ++tile) {
        for (std::int64_t band = 0; band < run.bands; ++band) {
            body(run.tiles + tile * kTileRows * F.blockBytes + band * run.bandStride,
                 run.ahead + tile * run.aheadStride + band * run.bandStride, band, tile * (F.blockSize / kSlabSize));
        }
    }
}

/// Calls `body(slab)` for every slab of a tile, and meanwhile prefetches a tile's worth of bytes at `ahead`.
template <class V, const Format& F, class Body>
inline void forEachSlab(const std::byte* tile, const std::byte* ahead, const Body& body) {
    constexpr int kSlabs = F.blockSize / kSlabSize;
    constexpr int kLines = (kTileRows * F.blockBytes + 63) / 64;
    BlockFactors<V, F> factors[V::kParts];
    unrolled<V::kParts>([&]<int Part>() { factors[Part].read({tile, Part * V::kLanes}); });
    unrolled<kSlabs>([&]<int Index>() {
#pragma GCC unroll 16
        for (std::ptrdiff_t line = kLines * Index / kSlabs; line < kLines * (Index + 1) / kSlabs; ++line) {
            __builtin_prefetch(ahead + 64 * line);
        }
        body(PackedSlab<V, F, Index>{afresh<V>(tile), factors});
    });
}

/// An unpacked slab of one band. A panel of these lets many activation rows share the work of unpacking.
template <class V, SlabShape Shape>
struct Slab {
    typename V::Words codes[kSlabQuads][V::kParts];
    /// Each group's scales, then each group's offsets.
    typename V::Floats factors[Shape.groups * (Shape.hasOffset ? 2 : 1)][V::kParts];
};

/// The slabs at one position in neighbouring bands, with PackedSlab's interface. `vector` runs across the bands.
template <class V, SlabShape Shape>
struct UnpackedSlabs {
    const Slab<V, Shape>* first;
    std::int64_t bandStride;

    template <int Quad>
    [[nodiscard]] typename V::Words codes(int vector) const {
        return first[vector / V::kParts * bandStride].codes[Quad][vector % V::kParts];
    }
    template <int Group>
    [[nodiscard]] typename V::Floats scale(int vector) const {
        return first[vector / V::kParts * bandStride].factors[Group][vector % V::kParts];
    }
    template <int Group>
    [[nodiscard]] typename V::Floats offset(int vector) const {
        return scale<Shape.groups + Group>(vector);
    }
};

template <class V, const Format& F>
[[gnu::flatten]] void unpackTiles(TileRun run, std::byte* slabs) {
    constexpr SlabShape kShape = slabShapeOf(F);
    auto* __restrict to = reinterpret_cast<Slab<V, kShape>*>(slabs);
    const auto unpackSlab = [&](const auto& from) {
#pragma GCC unroll 1
        for (int part = 0; part < V::kParts; ++part) {
            // With no store between them, two quads share their one look-up in a codebook.
            unrolled<kSlabQuads / 2>([&]<int Pair>() {
                const auto first = from.template codes<2 * Pair>(part);
                to->codes[2 * Pair + 1][part] = from.template codes<2 * Pair + 1>(part);
                to->codes[2 * Pair][part] = first;
            });
            unrolled<kShape.groups>([&]<int Group>() {
                to->factors[Group][part] = from.template scale<Group>(part);
                if constexpr (kShape.hasOffset) {
                    to->factors[kShape.groups + Group][part] = from.template offset<Group>(part);
                }
            });
        }
        ++to;
    };
    for (std::int64_t tile = 0; tile < run.count; ++tile) {
        forEachSlab<V, F>(run.tiles + tile * kTileRows * F.blockBytes, run.ahead + tile * run.aheadStride, unpackSlab);
    }
}

}  // namespace quantlens::simd
