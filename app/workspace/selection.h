#pragma once

#include <optional>

#include "app/workspace/run_record.h"

namespace quantlens {

/// The one selection that drives every panel, and how each of its parts follows the others. The run, the cell and the
/// block are all of one weight, and the cell's column is the block's row.
struct Selection {
    RunPtr run;
    /// A second run, of any weight, shown side by side with the first.
    RunPtr beside;
    std::optional<Cell> cell;
    std::optional<BlockIndex> block;
    /// A weight's position in the block.
    std::optional<int> element;
    /// Whether the cell was picked and the block merely follows it.
    bool cellLeads = false;

    /// Stays at the same place, unless the run diverges and that place does not. Null selects no run.
    void moveToRun(const RunPtr& record);
    // These return false, and change nothing, for a place that the run or the grid does not have.
    bool moveToCell(Cell to);
    bool moveToBlock(BlockIndex to, BlockGrid grid);
};

}  // namespace quantlens
