#pragma once

#include <QImage>
#include <QString>

#include <optional>
#include <vector>

#include "app/workspace/run_record.h"

namespace quantlens {

struct ReportFigure {
    QString caption;
    QImage image;
};

/// One run as a page for a bug tracker.
struct Report {
    RunPtr record;
    std::optional<Diagnosis> diagnosis;
    std::optional<ErrorSplit> split;
    std::vector<ReportFigure> figures;

    /// It refers to no other file, and names no folder of this machine. Any thread may call it.
    [[nodiscard]] QString html() const;
};

/// At a fixed size and on white, whatever the window looks like. It needs the UI thread.
std::vector<ReportFigure> drawReportFigures(const RunPtr& record);

}  // namespace quantlens
