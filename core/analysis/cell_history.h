#pragma once

#include <optional>
#include <vector>

#include "core/analysis/fault.h"
#include "core/analysis/ground_truth.h"

namespace quantlens {

/// What one block adds to a cell. For a dense weight a step is 32 inputs, and `block` is the first of them.
struct HistoryStep {
    BlockIndex block;
    double share = 0;
    double runningSum = 0;
    /// The same under the faults. Without any, they equal the true ones.
    double replayedShare = 0;
    double replayedSum = 0;
    /// The block that the faults read in its place, if that is another one. A transposed reading takes each weight
    /// from a different block, and this is the first of them.
    std::optional<BlockIndex> readInstead;
};

struct CellHistory {
    Cell cell;
    std::vector<HistoryStep> steps;
};

/// The blocks of weight row `cell.column`, in order. It decodes only that row.
CellHistory cellHistory(const GroundTruth& truth, Cell cell, const FaultSet& faults = {});

/// For each block in canonical order, the size of the error that misreading it adds to its output in activation row
/// `row`. A dense weight has one value for each 32 inputs.
std::vector<float> blockErrorShares(const GroundTruth& truth, std::int64_t row, const FaultSet& faults,
                                    Parallelism parallelism = {});

}  // namespace quantlens
