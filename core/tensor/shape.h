#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

namespace quantlens {

inline constexpr int kMaxRank = 8;

/// Dimensions, outermost first, held inline so that views never allocate.
class Shape {
public:
    Shape() = default;
    /// Throws an Error if there are too many dimensions, one is negative, or their product passes 2^56.
    explicit Shape(std::span<const std::int64_t> dimensions);
    Shape(std::initializer_list<std::int64_t> dimensions) : Shape(std::span(dimensions.begin(), dimensions.size())) {}

    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] std::int64_t operator[](int axis) const { return dimensions_[axis]; }
    [[nodiscard]] const std::int64_t* begin() const { return dimensions_.data(); }
    [[nodiscard]] const std::int64_t* end() const { return dimensions_.data() + rank_; }

    /// The innermost dimension.
    [[nodiscard]] std::int64_t columns() const { return rank_ == 0 ? 1 : dimensions_[rank_ - 1]; }
    /// The product of all other dimensions.
    [[nodiscard]] std::int64_t rows() const {
        std::int64_t product = 1;
        for (int axis = 0; axis + 1 < rank_; ++axis) {
            product *= dimensions_[axis];
        }
        return product;
    }
    [[nodiscard]] std::int64_t elementCount() const { return rows() * columns(); }

    [[nodiscard]] Shape with(int axis, std::int64_t size) const;
    /// Such as "[32, 768]".
    [[nodiscard]] std::string toString() const;

    friend bool operator==(const Shape&, const Shape&) = default;

private:
    std::array<std::int64_t, kMaxRank> dimensions_{};
    int rank_ = 0;
};

}  // namespace quantlens
