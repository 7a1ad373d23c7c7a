#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/analysis/ground_truth.h"
#include "core/analysis/misreading.h"

/// The faults that move or drop cells after they were computed.
namespace quantlens {

/// Whether a loop over whole tiles of a usual size would stop after `written` of `count` outputs.
bool endsOnWholeTile(std::int64_t written, std::int64_t count);

/// Where an injected fault puts the cells of a `[rows, columns]` product.
class InjectedOutput {
public:
    InjectedOutput(OutputFaults faults, std::int64_t rows, std::int64_t columns);

    /// The computed cell that ends up in `cell`. Unset if nothing is written there.
    [[nodiscard]] std::optional<Cell> sourceOf(Cell cell) const;

private:
    OutputFaults faults_;
    std::int64_t rows_;
    std::int64_t columns_;
    std::int64_t written_;
};

}  // namespace quantlens
