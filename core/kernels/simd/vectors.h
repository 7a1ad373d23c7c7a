#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/tensor/block_grid.h"

/// Everything in this folder is a template over `V`, an instruction set's struct of vector operations (avx2.cpp has the
/// annotated one). A lane is always an output row. Whatever is not a template over `V` must be evaluated at compile
/// time or inlined: a shared out-of-line copy could carry one set's instructions to a CPU that lacks them.

namespace quantlens::simd {

template <int Lanes>
struct VectorTypes {
    static constexpr int kLanes = Lanes;
    /// Vectors that hold the rows of one tile.
    static constexpr int kParts = kTileRows / Lanes;

    // GCC drops a dependent vector_size from an alias declaration.
    // NOLINTBEGIN(modernize-use-using)
    typedef float Floats __attribute__((vector_size(4 * Lanes)));
    typedef std::int32_t Ints __attribute__((vector_size(4 * Lanes)));
    typedef std::uint32_t Words __attribute__((vector_size(4 * Lanes)));
    typedef std::uint16_t Shorts __attribute__((vector_size(4 * Lanes)));
    typedef std::int8_t Octets __attribute__((vector_size(4 * Lanes)));
    typedef std::uint16_t LaneShorts __attribute__((vector_size(2 * Lanes)));
    typedef std::uint8_t LaneBytes __attribute__((vector_size(Lanes)));
    typedef std::uint8_t UnsignedOctets __attribute__((vector_size(4 * Lanes)));
    // NOLINTEND(modernize-use-using)

    struct FourWords {
        Words word[4];
    };
};

template <class Vector>
inline Vector load(const void* address) {
    Vector vector;
    std::memcpy(&vector, address, sizeof(vector));
    return vector;
}

template <class Vector>
inline void store(void* address, Vector vector) {
    std::memcpy(address, &vector, sizeof(vector));
}

template <class V>
inline typename V::Floats splat(float value) {
    return value - typename V::Floats{};
}

template <class V>
inline typename V::Words splatWord(std::uint32_t value) {
    return value + typename V::Words{};
}

/// Reads the lanes as signed integers.
template <class V, class Integers>
inline typename V::Floats toFloats(Integers integers) {
    return __builtin_convertvector(reinterpret_cast<typename V::Ints>(integers), typename V::Floats);
}

template <class V>
inline typename V::Floats larger(typename V::Floats a, typename V::Floats b) {
    return a > b ? a : b;
}

template <class V>
inline typename V::Floats magnitude(typename V::Floats value) {
    return reinterpret_cast<typename V::Floats>(reinterpret_cast<typename V::Words>(value) & 0x7FFFFFFFU);
}

template <class V>
inline float sumOfLanes(typename V::Floats vector) {
    using Four = VectorTypes<4>::Floats;
    Four total = load<Four>(&vector);
#pragma GCC unroll 4
    for (std::ptrdiff_t lane = 4; lane < V::kLanes; lane += 4) {
        total += load<Four>(reinterpret_cast<const float*>(&vector) + lane);
    }
    return (total[0] + total[2]) + (total[1] + total[3]);
}

constexpr std::uint32_t inEachByte(std::uint32_t byte) {
    return byte * 0x01010101U;
}

/// Byte `Index` of each lane, alone in the lane.
template <class V, int Index>
inline typename V::Words byteOf(typename V::Words words) {
    if constexpr (Index == 0) {
        return words & 0xFFU;
    } else if constexpr (Index == 3) {
        return words >> 24U;
    } else {
        return V::template pickBytes<0x80808000U + Index>(words);
    }
}

/// The same byte in the lane's top place, where it is a signed number times 2²⁴ with no need to extend its sign.
template <class V, int Index>
inline typename V::Words raisedByteOf(typename V::Words words) {
    if constexpr (Index == 3) {
        return words & 0xFF000000U;
    } else {
        return V::template pickBytes<0x808080U + (Index << 24U)>(words);
    }
}

/// The indices of a byte shuffle that does the same in every lane. A byte of `Pattern` is 0 to 3, or 0x80 for a zero.
template <class V, std::uint32_t Pattern>
inline constexpr typename V::Words kLaneShuffle = []<int... Lane>(std::integer_sequence<int, Lane...>) {
    return typename V::Words{(Pattern + inEachByte(4 * (Lane % 4)))...};
}(std::make_integer_sequence<int, V::kLanes>());

/// The same pointer, but the compiler no longer knows that. Values that it would keep from an earlier read are cheaper
/// to load again than to spill.
template <class V, class Pointer>
inline Pointer afresh(Pointer pointer) {
    asm volatile("" : "+r"(pointer));
    return pointer;
}

template <int... Index, class Body>
inline void forEachConstant(std::integer_sequence<int, Index...> /*indices*/, const Body& body) {
    (body.template operator()<Index>(), ...);
}

/// A loop whose index is a template argument of its body.
template <int Count, class Body>
inline void unrolled(const Body& body) {
    forEachConstant(std::make_integer_sequence<int, Count>(), body);
}

/// Covers `rows` rows with calls of `body<Height>(firstRow)`, each at most `Most` high.
template <int Most, class Body>
inline void forRowGroups(std::int64_t rows, const Body& body) {
    for (std::int64_t row = 0; row < rows;) {
        // Two middling groups keep more sums in flight than a full one and a sliver.
        const std::int64_t left = rows - row;
        const std::int64_t height =
            left > Most && left < std::int64_t{2} * Most ? (left + 1) / 2 : std::min<std::int64_t>(left, Most);
        unrolled<Most>([&]<int Index>() {
            if (height == Index + 1) {
                body.template operator()<Index + 1>(row);
            }
        });
        row += height;
    }
}

}  // namespace quantlens::simd
