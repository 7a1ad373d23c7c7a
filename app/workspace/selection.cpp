#include "app/workspace/selection.h"

#include <algorithm>
#include <utility>

namespace quantlens {
namespace {

std::optional<BlockIndex> firstMisreadBlock(const RunRecord& record, std::int64_t row) {
    if (const RecoveredWeight* recovered = record.blocksRead()) {
        for (BlockIndex at{row, 0}; at.block < recovered->grid.blocksPerRow; ++at.block) {
            if (recovered->reads[recovered->grid.slotOf(BlockOrder::Canonical, at)].kind != BlockRead::Kind::Right) {
                return at;
            }
        }
    }
    return std::nullopt;
}

bool divergesAt(const RunRecord& record, Cell cell) {
    const GroundTruth& truth = *record.truth;
    const std::int64_t index = truth.indexOf(cell);
    return errorRatio(truth.values[index], truth.tolerances(record.run.verdict.arithmetic)[index],
                      record.run.output.floats()[index]) > 1;
}

}  // namespace

void Selection::moveToRun(const RunPtr& record) {
    if (record && record == beside) {
        beside = run;
    }
    run = record;
    const std::optional<Cell> before = std::exchange(cell, std::nullopt);
    if (!run || run->truth->cellCount() == 0) {
        return;
    }
    const GroundTruth& truth = *run->truth;
    const Verdict& verdict = run->run.verdict;
    const Cell same{std::min(before ? before->row : 0, truth.rows - 1), block.value_or(BlockIndex{}).row};
    moveToCell(verdict.diverged == 0 || (before && divergesAt(*run, same)) ? same : verdict.worst);
    block = firstMisreadBlock(*run, block->row).value_or(*block);
    if (truth.nonFinite && truth.nonFinite->block) {
        moveToBlock(*truth.nonFinite->block, run->weight->grid());
    }
}

bool Selection::moveToCell(Cell to) {
    if (!run || to.row < 0 || to.row >= run->truth->rows || to.column < 0 || to.column >= run->truth->columns) {
        return false;
    }
    cell = to;
    block = BlockIndex{to.column, block.value_or(BlockIndex{}).block};
    cellLeads = true;
    return true;
}

bool Selection::moveToBlock(BlockIndex to, BlockGrid grid) {
    if (to.row < 0 || to.row >= grid.rows || to.block < 0 || to.block >= grid.blocksPerRow) {
        return false;
    }
    block = to;
    cellLeads = false;
    if (cell) {
        cell->column = to.row;
    }
    return true;
}

}  // namespace quantlens
