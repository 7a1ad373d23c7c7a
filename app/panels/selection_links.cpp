#include "app/panels/selection_links.h"

#include "app/workspace/insight.h"
#include "app/workspace/workspace.h"
#include "widgets/grids/block_grids.h"
#include "widgets/history_view.h"
#include "widgets/inspector/block_inspector.h"

namespace quantlens {
namespace {

/// The step of the history that a block of the grids is in. A dense weight has one step for many columns.
const HistoryStep* stepOf(const Insight& insight, const std::optional<BlockIndex>& block) {
    if (!block || !insight.history() || insight.history()->cell.column != block->row) {
        return nullptr;
    }
    const std::vector<HistoryStep>& steps = insight.history()->steps;
    const auto after =
        std::ranges::upper_bound(steps, block->block, {}, [](const HistoryStep& step) { return step.block.block; });
    return after != steps.begin() ? &*(after - 1) : nullptr;
}

BlockErrorShare shareLookup(std::shared_ptr<const std::vector<float>> shares, const Storage& storage) {
    constexpr std::int64_t kDenseInputsPerShare = 32;
    if (!shares) {
        return nullptr;
    }
    const std::int64_t perRow = std::ssize(*shares) / storage.grid().rows;
    const std::int64_t blocksPerShare = storage.format().isPacked() ? 1 : kDenseInputsPerShare;
    return [shares = std::move(shares), perRow, blocksPerShare](BlockIndex at) {
        return (*shares)[at.row * perRow + at.block / blocksPerShare];
    };
}

BlockReadInstead readLookup(const RunPtr& record) {
    if (!record || record->blocksRead() == nullptr) {
        return nullptr;
    }
    return [recovered = record->recovered](BlockIndex at) -> std::optional<BlockIndex> {
        const BlockRead& read = recovered->reads[recovered->grid.slotOf(BlockOrder::Canonical, at)];
        if (read.kind == BlockRead::Kind::OtherBlock) {
            return read.source;
        }
        return read.kind == BlockRead::Kind::Right ? std::optional(at) : std::nullopt;
    };
}

}  // namespace

void linkGrids(BlockGrids& grids, Workspace& workspace, Insight& insight) {
    const auto showBlock = [&] {
        const std::optional<BlockIndex>& block = workspace.selection().block;
        const HistoryStep* step = stepOf(insight, block);
        grids.setSelectedBlock(block);
        grids.setBlockReadInstead(step != nullptr ? step->readInstead : std::nullopt);
    };
    QObject::connect(&workspace, &Workspace::weightChanged, &grids, [&] {
        if (workspace.weight()) {
            grids.setWeight(workspace.weight()->blocks);
        } else {
            grids.clear();
        }
    });
    QObject::connect(&workspace, &Workspace::runSelected, &grids, [&] {
        const RunPtr& record = workspace.selection().run;
        const BlockReadInstead blocksRead = readLookup(record);
        grids.setBlocksRead(blocksRead);
        if (blocksRead) {
            grids.setColoring(GridColoring::BlockRead);
        } else if (grids.coloring() == GridColoring::BlockRead) {
            grids.setColoring(GridColoring::InputBlock);
        }
        // The order that canonical bytes are mistaken for is input-block-major.
        if (record && !record->run.passed() && record->run.order == BlockOrder::Canonical) {
            grids.setRightOrder(BlockOrder::InputBlockMajor);
        } else if (record && record->run.order != BlockOrder::Canonical) {
            grids.setRightOrder(record->run.order);
        }
    });
    QObject::connect(&workspace, &Workspace::positionChanged, &grids, showBlock);
    QObject::connect(&insight, &Insight::historyChanged, &grids, showBlock);
    QObject::connect(&insight, &Insight::errorSharesChanged, &grids, [&] {
        grids.setErrorShares(
            workspace.weight() ? shareLookup(insight.errorShares(), workspace.weight()->blocks.storage()) : nullptr);
    });
    QObject::connect(&grids, &BlockGrids::blockSelected, &workspace, &Workspace::selectBlock);
    QObject::connect(&grids, &BlockGrids::coloringChanged, &insight, [&](GridColoring coloring) {
        insight.setErrorSharesWanted(coloring == GridColoring::ErrorShare);
    });
}

void linkInspector(BlockInspector& inspector, Workspace& workspace) {
    QObject::connect(&workspace, &Workspace::positionChanged, &inspector, [&] {
        const Selection& selection = workspace.selection();
        if (selection.block) {
            inspector.setBlock(workspace.weight()->blocks.storage(), *selection.block);
            inspector.setSelectedElement(selection.element);
        } else {
            inspector.clear();
        }
    });
    QObject::connect(&inspector, &BlockInspector::elementSelected, &workspace, &Workspace::selectElement);
}

void linkHistory(HistoryView& history, Workspace& workspace, Insight& insight) {
    const auto showBlock = [&] { history.setSelectedBlock(workspace.selection().block); };
    const auto showHistory = [&, showBlock] {
        if (const RunPtr& record = workspace.selection().run; record && insight.history()) {
            history.setHistory(*insight.history(), *record->truth, record->run,
                               insight.errorSplit() ? &*insight.errorSplit() : nullptr);
            showBlock();
        } else {
            history.clear();
        }
    };
    QObject::connect(&insight, &Insight::historyChanged, &history, showHistory);
    QObject::connect(&insight, &Insight::findingsChanged, &history, showHistory);
    QObject::connect(&workspace, &Workspace::positionChanged, &history, showBlock);
    QObject::connect(&history, &HistoryView::stepSelected, &workspace, &Workspace::selectBlock);
}

}  // namespace quantlens
