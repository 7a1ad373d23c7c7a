#pragma once

#include <QString>

#include <optional>
#include <vector>

#include "app/window/report_figures.h"

namespace quantlens {

/// One run as a page for a bug tracker.
struct Report {
    RunPtr record;
    std::optional<Diagnosis> diagnosis;
    std::optional<ErrorSplit> split;
    /// Whether the run is the case on which a kernel failed its check.
    bool isOfCheck = false;
    std::vector<ReportFigure> figures;

    /// It refers to no other file, and names no folder of this machine. Any thread may call it.
    [[nodiscard]] QString html() const;
};

}  // namespace quantlens
