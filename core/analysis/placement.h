#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/analysis/ground_truth.h"
#include "core/analysis/misreading.h"

namespace quantlens {

/// Where a kernel with output faults puts the cells of a `[rows, columns]` product. A fault leaves open how large the
/// tile is and which permutation it makes: injection picks them, and diagnosis reads them off the output.
struct Placement {
    OutputFaults faults;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t writtenRows = rows;
    std::int64_t writtenColumns = columns;
    /// For each written column, the one whose value it gets. Empty if they stay in place.
    std::vector<std::int64_t> permutation{};

    static Placement injected(OutputFaults faults, std::int64_t rows, std::int64_t columns);
    /// Without the permutation. Unset if the faults need an unwritten tail and the output has none.
    static std::optional<Placement> seenIn(std::span<const float> output, OutputFaults faults, std::int64_t rows,
                                           std::int64_t columns);

    /// Where in the output the kernel stores what it takes for that cell.
    [[nodiscard]] std::int64_t indexOf(Cell cell) const {
        return faults.transposed ? cell.column * rows + cell.row : cell.row * columns + cell.column;
    }
    [[nodiscard]] std::int64_t sourceRow(std::int64_t row) const { return faults.firstRowReused ? 0 : row; }
    /// The computed cell that ends up at an index of the output. Unset if nothing is written there.
    [[nodiscard]] std::optional<Cell> sourceOf(std::int64_t index) const;
};

}  // namespace quantlens
