#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace quantlens {

/// The larger of a magnitude so far and a value's. As integers, magnitudes keep their order, then come Inf and NaN.
inline float largerMagnitude(float largest, float value) {
    return std::bit_cast<float>(
        std::max(std::bit_cast<std::uint32_t>(largest), std::bit_cast<std::uint32_t>(std::abs(value))));
}

}  // namespace quantlens
