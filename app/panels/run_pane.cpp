#include "app/panels/run_pane.h"

#include <QBoxLayout>

#include "app/controls/elided_label.h"
#include "app/panels/run_views.h"
#include "widgets/base/file_text.h"
#include "widgets/maps.h"
#include "widgets/plots/run_plots.h"

namespace quantlens {

RunPane::RunPane(Content content) : heading_(new ElidedLabel) {
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    auto* views = new QHBoxLayout;
    if (content == Content::Map) {
        map_ = new DivergenceMap;
        map_->setEmptyText(
            tr("Press Run (F5) to multiply this weight and see which outputs differ from ground truth."));
        views->addWidget(map_);
    } else {
        for (const RunPlot::Kind kind : {RunPlot::Kind::TruthAgainstKernel, RunPlot::Kind::ErrorHistogram}) {
            views->addWidget(plots_.emplace_back(new RunPlot(kind)), 1);
        }
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(heading_);
    column->addLayout(views, 1);
    heading_->hide();
}

void RunPane::setRun(const RunPtr& record, const RunPtr& other) {
    heading_->setVisible(record && other);
    if (record && other) {
        // Whatever tells the two apart comes first, since the end may be cut.
        QStringList details;
        if (record->weight->name != other->weight->name) {
            details << nameText(record->weight->name);
        }
        if (record->activationText() != other->activationText()) {
            details << nameText(record->activationText());
        }
        details << runDetails(*record);
        heading_->setText(runLead(*record), details.join(", "));
    }
    if (std::exchange(run_, record) != record) {
        drawn_ = false;
        // Plots go through every cell, which is wasted while they are hidden.
        if (map_ != nullptr || isVisible() || !record) {
            draw();
        }
    }
}

void RunPane::showEvent(QShowEvent* /*event*/) {
    draw();
}

void RunPane::draw() {
    if (std::exchange(drawn_, true)) {
        return;
    }
    const RunRecord none{};
    const RunRecord& shown = run_ ? *run_ : none;
    if (map_ != nullptr) {
        map_->setRun(shown.truth, shown.run);
    }
    for (RunPlot* plot : plots_) {
        plot->setRun(shown.truth, shown.run);
    }
}

}  // namespace quantlens
