#pragma once

#include "core/kernels/simd/tile_fields.h"

namespace quantlens::simd {

/// The numbers of a block that its slabs share, for the rows of one vector.
template <class V, const Format& F>
struct BlockFactors {
    using Floats = typename V::Floats;

    void read(TileFields<V, F> fields) {
        fields_ = fields;
        scale_ = fields_.template value<Role::Scale, 0>();
        if constexpr (F.has(Role::Minimum)) {
            minimum_ = fields_.template value<Role::Minimum, 0>();
        }
        readQuads<Role::SubScale>(subScales_);
        readQuads<Role::SubMinimum>(subMinimums_);
    }

    template <int Element>
    [[nodiscard]] Floats scale() const {
        if constexpr (F.has(Role::SubScale)) {
            return times<Role::SubScale, Element>(scale_, subScales_);
        } else if constexpr (F.field(Role::Scale).count > 1) {
            return fields_.template value<Role::Scale, F.itemOf(F.field(Role::Scale), Element)>();
        } else {
            return scale_;
        }
    }

    template <int Element>
    [[nodiscard]] Floats offset() const {
        if constexpr (F.has(Role::SubMinimum)) {
            return times<Role::SubMinimum, Element>(minimum_, subMinimums_);
        } else {
            return minimum_;
        }
    }

private:
    using Quads = typename V::Words[kMaxGroups / 4];

    /// Items that lie a byte apart are joined from their slices four at a time.
    static consteval bool comesInQuads(Role role) {
        return F.has(role) && F.field(role).slices[0].steps[0].count % 4 == 0 &&
               F.field(role).slices[0].steps[0].bits == 8;
    }

    template <Role R>
    void readQuads(Quads& quads) const {
        if constexpr (comesInQuads(R)) {
            unrolled<F.field(R).count / 4>(
                [&]<int Quad>() { quads[Quad] = fields_.template storedQuad<R, 4 * Quad>(); });
        }
    }

    template <Role R, int Element>
    [[nodiscard]] Floats times(Floats factor, const Quads& quads) const {
        constexpr int kItem = F.itemOf(F.field(R), Element);
        if constexpr (!comesInQuads(R)) {
            return factor * fields_.template value<R, kItem>();
        } else if constexpr (F.field(R).encoding == Encoding::Signed) {
            return factor * 0x1p-24F * toFloats<V>(raisedByteOf<V, kItem % 4>(quads[kItem / 4]));
        } else {
            return factor * TileFields<V, F>::template integerValue<R>(byteOf<V, kItem % 4>(quads[kItem / 4]));
        }
    }

    TileFields<V, F> fields_;
    Floats scale_;
    Floats minimum_;
    Quads subScales_;
    Quads subMinimums_;
};

}  // namespace quantlens::simd
