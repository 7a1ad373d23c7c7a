#pragma once

#include <QString>

#include <array>
#include <cstdint>

#include "core/support/names.h"

class QWidget;

namespace quantlens {

class BlockGrids;
class Workspace;

enum class Panel : std::uint8_t {
    Tensors,
    Metadata,
    Lessons,
    Grids,
    RunBar,
    DispatchPath,
    Divergence,
    Plots,
    Times,
    Quantization,
    Runs,
    Inspector,
    History,
    Diagnosis,
    Kernels,
    Audit,
    Benchmark,
};

/// The names that lessons point at panels by.
inline constexpr std::array<Named<Panel>, 17> kPanels{{
    {Panel::Tensors, "tensors"},
    {Panel::Metadata, "metadata"},
    {Panel::Lessons, "lessons"},
    {Panel::Grids, "grids"},
    {Panel::RunBar, "run-bar"},
    {Panel::DispatchPath, "dispatch-path"},
    {Panel::Divergence, "divergence"},
    {Panel::Plots, "plots"},
    {Panel::Times, "times"},
    {Panel::Quantization, "quantization"},
    {Panel::Runs, "runs"},
    {Panel::Inspector, "inspector"},
    {Panel::History, "history"},
    {Panel::Diagnosis, "diagnosis"},
    {Panel::Kernels, "kernels"},
    {Panel::Audit, "audit"},
    {Panel::Benchmark, "benchmark"},
}};

/// What the main window offers to the panels that steer it.
class WindowHost {
public:
    virtual ~WindowHost() = default;

    [[nodiscard]] virtual Workspace& workspace() = 0;
    [[nodiscard]] virtual BlockGrids& grids() = 0;
    /// Brings the panel's page, tab or dock to the front.
    virtual void reveal(Panel panel) = 0;
    /// Reveals it, and frames it for a few seconds.
    virtual void pointAt(Panel panel) = 0;
    /// Adds a tab beside the divergence map, for a view that only a lesson needs, and brings it to the front. The
    /// window owns the view, and deleting it removes the tab.
    virtual void addResultTab(QWidget* view, const QString& title) = 0;
};

}  // namespace quantlens
