#include "core/tensor/shape.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/support/error.h"

namespace quantlens {

Shape::Shape(std::span<const std::int64_t> dimensions) : rank_(static_cast<int>(dimensions.size())) {
    if (dimensions.size() > kMaxRank) {
        throw Error(fmt::format("a tensor has at most {} dimensions, not {}", kMaxRank, dimensions.size()));
    }
    // Leaves room to count the bytes of the widest element without overflow.
    constexpr std::int64_t kMaxElements = std::int64_t{1} << 56;
    std::int64_t product = 1;
    for (const std::int64_t size : dimensions) {
        if (size < 0 || __builtin_mul_overflow(product, std::max<std::int64_t>(size, 1), &product) ||
            product > kMaxElements) {
            throw Error(fmt::format("the shape [{}] is negative or too large", fmt::join(dimensions, ", ")));
        }
    }
    std::ranges::copy(dimensions, dimensions_.begin());
}

Shape Shape::with(int axis, std::int64_t size) const {
    auto changed = dimensions_;
    changed[axis] = size;
    return Shape(std::span(changed).first(rank_));
}

std::string Shape::toString() const {
    return fmt::format("[{}]", fmt::join(begin(), end(), ", "));
}

}  // namespace quantlens
