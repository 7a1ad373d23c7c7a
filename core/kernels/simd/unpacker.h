#pragma once

#include "core/kernels/simd/code_range.h"
#include "core/kernels/simd/tile_fields.h"

namespace quantlens::simd {

/// Consecutive row-interleaved tiles of one band, and the memory to prefetch while each of them is read.
struct TileRun {
    const std::byte* tiles;
    std::int64_t count;
    const std::byte* ahead;
    std::int64_t aheadStride;
};

/// Slab `Index` of one tile, unpacked on demand. It is the only code that depends on a format, and it follows from the
/// format's description. `part` is which of the tile's vectors is wanted.
template <class V, const Format& F, int Index>
struct PackedSlab {
    using Words = typename V::Words;
    using Floats = typename V::Floats;

    const std::byte* tile;
    /// The block's first Scale and its Minimum for each part, which its slabs share.
    const Floats* blockScales;
    const Floats* blockMinimums;

    template <int Quad>
    [[nodiscard]] QUANTLENS_INLINE Words codes(int part) const {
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
    [[nodiscard]] QUANTLENS_INLINE Floats scale(int part) const {
        if constexpr (F.has(Role::SubScale)) {
            return blockScales[part] * valueForGroup<Role::SubScale, Group>(part);
        } else if constexpr (F.field(Role::Scale).count > 1) {
            return valueForGroup<Role::Scale, Group>(part);
        } else {
            return blockScales[part];
        }
    }

    template <int Group>
    [[nodiscard]] QUANTLENS_INLINE Floats offset(int part) const {
        if constexpr (F.has(Role::SubMinimum)) {
            return blockMinimums[part] * valueForGroup<Role::SubMinimum, Group>(part);
        } else {
            return blockMinimums[part];
        }
    }

private:
    [[nodiscard]] QUANTLENS_INLINE TileFields<V, F> fields(int part) const { return {tile, part * V::kLanes}; }

    template <Role R, int Group>
    [[nodiscard]] QUANTLENS_INLINE Floats valueForGroup(int part) const {
        return fields(part).template value<R, F.itemOf(F.field(R), Index * kSlabSize + Group * 16)>();
    }

    QUANTLENS_INLINE static Words codesOfLevels(Words indices) {
        static constexpr std::array<std::uint8_t, 16> kTable = codeTableOf(F);
        return V::lookUp(kTable.data(), indices);
    }

    template <int First>
    [[nodiscard]] QUANTLENS_INLINE Words codebookDigits(int part) const {
        constexpr int kEntrySize = F.blockSize / F.field(Role::Code).count;
        const Words entries =
            V::gather(kCodebookByQuads<F>.data(), fields(part).template stored<Role::Code, First / kEntrySize>());
        return kEntrySize == 4 ? entries : (entries >> (First % 8)) & inEachByte(0xF);
    }

    template <int First>
    [[nodiscard]] QUANTLENS_INLINE Words modifiers(int part) const {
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

/// Calls `body(slab)` for every slab of the run, in order.
template <class V, const Format& F, class Body>
QUANTLENS_INLINE inline void forEachSlab(TileRun run, const Body& body) {
    constexpr int kSlabs = F.blockSize / kSlabSize;
    constexpr int kTileBytes = kTileRows * F.blockBytes;
    for (; run.count > 0; --run.count, run.tiles += kTileBytes, run.ahead += run.aheadStride) {
        typename V::Floats scales[V::kParts];
        typename V::Floats minimums[V::kParts];
#pragma GCC unroll 4
        for (int part = 0; part < V::kParts; ++part) {
            const TileFields<V, F> fields{run.tiles, part * V::kLanes};
            scales[part] = fields.template value<Role::Scale, 0>();
            if constexpr (F.has(Role::Minimum)) {
                minimums[part] = fields.template value<Role::Minimum, 0>();
            }
        }
        unrolled<kSlabs>([&]<int Index>() QUANTLENS_INLINE {
            constexpr int kLines = (kTileBytes + 63) / 64;
#pragma GCC unroll 16
            for (std::ptrdiff_t line = kLines * Index / kSlabs; line < kLines * (Index + 1) / kSlabs; ++line) {
                __builtin_prefetch(run.ahead + 64 * line, 0, PFHINT);
            }
            // Words that several slabs share are cheaper to load again than to spill, so hide that they are the same.
            asm volatile("" : "+r"(run.tiles));
            body(PackedSlab<V, F, Index>{run.tiles, scales, minimums});
        });
    }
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
    [[nodiscard]] QUANTLENS_INLINE typename V::Words codes(int vector) const {
        return first[vector / V::kParts * bandStride].codes[Quad][vector % V::kParts];
    }
    template <int Group>
    [[nodiscard]] QUANTLENS_INLINE typename V::Floats scale(int vector) const {
        return first[vector / V::kParts * bandStride].factors[Group][vector % V::kParts];
    }
    template <int Group>
    [[nodiscard]] QUANTLENS_INLINE typename V::Floats offset(int vector) const {
        return scale<Shape.groups + Group>(vector);
    }
};

template <class V, const Format& F>
[[gnu::flatten]] void unpackTiles(TileRun run, std::byte* slabs) {
    constexpr SlabShape kShape = slabShapeOf(F);
    auto* __restrict to = reinterpret_cast<Slab<V, kShape>*>(slabs);
    forEachSlab<V, F>(run, [&](const auto& from) QUANTLENS_INLINE {
#pragma GCC unroll 4
        for (int part = 0; part < V::kParts; ++part) {
            unrolled<kSlabQuads>([&]<int Quad>()
                                     QUANTLENS_INLINE { to->codes[Quad][part] = from.template codes<Quad>(part); });
            unrolled<kShape.groups>([&]<int Group>() QUANTLENS_INLINE {
                to->factors[Group][part] = from.template scale<Group>(part);
                if constexpr (kShape.hasOffset) {
                    to->factors[kShape.groups + Group][part] = from.template offset<Group>(part);
                }
            });
        }
        ++to;
    });
}

}  // namespace quantlens::simd
