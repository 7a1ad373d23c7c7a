#pragma once

/// Ties views to the one selection, in both directions.
namespace quantlens {

class BlockGrids;
class BlockInspector;
class HistoryView;
class Insight;
class Workspace;

void linkGrids(BlockGrids& grids, Workspace& workspace, Insight& insight);
void linkInspector(BlockInspector& inspector, Workspace& workspace);
void linkHistory(HistoryView& history, Workspace& workspace, Insight& insight);

}  // namespace quantlens
