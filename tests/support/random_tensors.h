#pragma once

#include <cstdint>
#include <vector>

#include "core/tensor/tensor_view.h"

/// Seeded test data.
namespace quantlens::test {

/// xorshift64*, which gives the same numbers everywhere, as the standard distributions do not.
class Xorshift {
public:
    /// The state must not be zero.
    explicit Xorshift(std::uint64_t state) : state_(state) {}

    std::uint64_t next();
    std::byte nextByte() { return static_cast<std::byte>(next() >> 56U); }
    /// In [0, 1).
    float unit() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }
    /// In [−1, 1).
    float signedUnit() { return 2 * unit() - 1; }
    /// Mean 0 and variance 1, from a sum of uniform numbers, so that it needs no maths library.
    float gaussian();

private:
    std::uint64_t state_;
};

std::vector<float> gaussianValues(std::int64_t count, std::uint64_t seed = 1);

/// Gaussian float32 on the heap.
TensorView randomActivation(const Shape& shape, std::uint64_t seed = 1);

/// Canonical, on the heap, in any format. A packed weight is random bytes, so every code and sub-block scale occurs,
/// under finite scales that keep the weights below about 2 in size. A dense one is Gaussian.
/// The goldens pin these bytes, so it shares nothing with the product's generators, which are free to change.
TensorView randomWeight(const Format& format, const Shape& shape, std::uint64_t seed = 1);

/// Values encoded to a canonical weight on the heap.
TensorView encodedWeight(const Format& format, std::span<const float> values, const Shape& shape);

/// A copy of all of the view's storage, in the order that it has.
std::vector<std::byte> bytesOf(const TensorView& view);

}  // namespace quantlens::test
