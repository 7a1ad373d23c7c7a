#pragma once

#include <cstdint>

namespace quantlens {

constexpr std::int64_t ceilDiv(std::int64_t value, std::int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr std::int64_t roundUp(std::int64_t value, std::int64_t multiple) {
    return ceilDiv(value, multiple) * multiple;
}

}  // namespace quantlens
