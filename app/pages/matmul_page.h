#pragma once

#include <QWidget>

class QSplitter;

namespace quantlens {

class BlockGrids;
class DispatchPath;
class Insight;
class KernelSession;
class ResultTabs;
class RunBar;
class RunTable;
class WeightHeader;
class Workspace;

/// The main job from top to bottom: where the bytes are, which kernel read them, and where the result is wrong.
class MatmulPage : public QWidget {
    Q_OBJECT

public:
    MatmulPage(Workspace& workspace, Insight& insight, KernelSession& kernels);

    [[nodiscard]] WeightHeader& header() const { return *header_; }
    [[nodiscard]] BlockGrids& grids() const { return *grids_; }
    [[nodiscard]] RunBar& runBar() const { return *runBar_; }
    [[nodiscard]] DispatchPath& path() const { return *path_; }
    [[nodiscard]] ResultTabs& results() const { return *results_; }
    [[nodiscard]] RunTable& runTable() const { return *runTable_; }
    [[nodiscard]] QSplitter& splitter() const { return *splitter_; }

    void resetLayout();

private:
    WeightHeader* header_;
    BlockGrids* grids_;
    RunBar* runBar_;
    DispatchPath* path_;
    ResultTabs* results_;
    RunTable* runTable_;
    QSplitter* splitter_;
};

}  // namespace quantlens
