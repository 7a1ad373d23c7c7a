#pragma once

#include <QImage>
#include <QString>

#include <memory>
#include <vector>

#include "app/workspace/run_record.h"

namespace quantlens {

class View;

struct ReportFigure {
    QString caption;
    QImage image;
};

/// The views of a report, at a fixed size and on white, whatever the window looks like. They belong to the UI thread,
/// and start drawing in the background when they are made.
class ReportViews {
public:
    explicit ReportViews(const RunPtr& record);
    ~ReportViews();

    /// For another thread to call first, so that `figures` has little left to wait for.
    static void awaitDrawing(const Progress& progress);
    [[nodiscard]] std::vector<ReportFigure> figures() const;

private:
    template <class Kind, class... Arguments>
    Kind& add(QSize size, Arguments... arguments);

    std::vector<std::unique_ptr<View>> views_;
};

}  // namespace quantlens
