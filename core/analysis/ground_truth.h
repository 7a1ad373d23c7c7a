#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/kernels/kernel.h"
#include "core/tensor/tensor_view.h"

namespace quantlens {

/// One output: activation row `row` times weight row `column`.
struct Cell {
    std::int64_t row = 0;
    std::int64_t column = 0;

    friend bool operator==(const Cell&, const Cell&) = default;
};

/// A `[rows, columns]` product summed in float64, and how far each arithmetic may stray from each of its cells.
struct Product {
    static constexpr std::int64_t kBytesPerCell = sizeof(double) + kArithmetics.size() * sizeof(float);

    std::int64_t rows = 0;
    std::int64_t columns = 0;
    /// Row-major, as is every array of cells.
    std::vector<double> values;
    std::array<std::vector<float>, kArithmetics.size()> toleranceTables;

    [[nodiscard]] std::int64_t cellCount() const { return rows * columns; }
    [[nodiscard]] std::int64_t indexOf(Cell cell) const { return cell.row * columns + cell.column; }
    [[nodiscard]] Cell cellAt(std::int64_t index) const { return {index / columns, index % columns}; }
    [[nodiscard]] std::span<const float> tolerances(Arithmetic arithmetic) const {
        return toleranceTables[static_cast<std::size_t>(arithmetic)];
    }
};

/// A sum past the range of float32 counts as not finite, since no kernel could write it.
constexpr bool isFiniteAsFloat(double value) {
    return value >= std::numeric_limits<float>::lowest() && value <= std::numeric_limits<float>::max();
}

/// Why some of the ground truth is not finite.
struct NonFiniteSource {
    /// The first block that decodes to NaN or infinity. Unset if the activation or an overflow is at fault.
    std::optional<BlockIndex> block;
    /// Such as "block (5, 2) of the weight decodes to NaN".
    std::string description;
};

/// x·Wᵀ by the weight's own decoder. It keeps its operands, and serves any number of runs on any number of threads.
struct GroundTruth : Product {
    TensorView x;
    TensorView weight;
    std::optional<NonFiniteSource> nonFinite;
};

/// Throws an Error if this machine cannot hold a product of that size.
void throwIfTooManyCells(std::int64_t rows, std::int64_t columns);

/// Streams the weight a few rows at a time. Throws an Error that gives both shapes if they do not fit.
GroundTruth computeGroundTruth(const TensorView& x, const TensorView& weight, Parallelism parallelism = {});

}  // namespace quantlens
