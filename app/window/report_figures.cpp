#include "app/window/report_figures.h"

#include "app/panels/run_views.h"
#include "widgets/base/drawing_threads.h"
#include "widgets/base/theme.h"
#include "widgets/dispatch_path.h"
#include "widgets/maps.h"
#include "widgets/plots/run_plots.h"

namespace quantlens {

template <class Kind, class... Arguments>
Kind& ReportViews::add(QSize size, Arguments... arguments) {
    auto& view = static_cast<Kind&>(*views_.emplace_back(std::make_unique<Kind>(arguments...)));
    view.setPalette(lightPalette());
    view.setAttribute(Qt::WA_DontShowOnScreen);
    view.resize(size);
    return view;
}

ReportViews::ReportViews(const RunPtr& record) {
    constexpr int kWidth = 920;
    auto& path = add<DispatchPath>({});
    showPath(path, record);
    path.resize(kWidth, path.sizeHint().height());
    auto& map = add<DivergenceMap>({kWidth, 300});
    map.setRun(record->truth, record->run);
    map.setSelectedCell(record->run.verdict.worst);
    for (const RunPlot::Kind kind : {RunPlot::Kind::TruthAgainstKernel, RunPlot::Kind::ErrorHistogram}) {
        add<RunPlot>({kWidth / 2, 280}, kind).setRun(record->truth, record->run);
    }
    for (const std::unique_ptr<View>& view : views_) {
        view->show();
    }
}

ReportViews::~ReportViews() = default;

void ReportViews::awaitDrawing(const Progress& progress) {
    constexpr int kMillisecondsBetweenChecks = 20;
    while (!drawingThreads()->waitForDone(kMillisecondsBetweenChecks)) {
        progress.throwIfCancelled();
    }
}

std::vector<ReportFigure> ReportViews::figures() const {
    std::vector<ReportFigure> figures;
    figures.reserve(views_.size());
    for (const std::unique_ptr<View>& view : views_) {
        figures.push_back({view->accessibleName(), view->toImage()});
    }
    return figures;
}

}  // namespace quantlens
