#pragma once

#include <array>
#include <cstdint>

#include "core/support/names.h"

namespace quantlens {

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

}  // namespace quantlens
