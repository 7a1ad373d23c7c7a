#include "app/panels/result_tabs.h"

#include <QBoxLayout>
#include <QMenu>

#include <map>

#include "app/controls/flow_layout.h"
#include "app/controls/menu_box.h"
#include "app/panels/run_pane.h"
#include "app/panels/run_views.h"
#include "app/workspace/workspace.h"
#include "widgets/base/file_text.h"
#include "widgets/base/text.h"
#include "widgets/maps.h"
#include "widgets/plots/plot.h"

namespace quantlens {

ResultTabs::ResultTabs(Workspace& workspace)
    : workspace_(workspace),
      maps_{new RunPane(RunPane::Content::Map), new RunPane(RunPane::Content::Map)},
      plots_{new RunPane(RunPane::Content::Plots), new RunPane(RunPane::Content::Plots)},
      times_(
          new Plot(tr("Time per kernel"), tr("Press Run all kernels (Shift+F5) to time every kernel on this weight."))),
      quantization_(new QuantizationErrorMap),
      beside_(new MenuBox([this](QMenu& menu) { listRuns(menu); })) {
    setAccessibleName(tr("Results"));
    setDocumentMode(true);
    addPair(
        maps_, tr("Divergence map"),
        tr("Each output, coloured by its distance from ground truth. It diverges if rounding cannot explain that."));
    addPair(plots_, tr("Error plots"), tr("Truth against kernel, and the histogram of the errors."));
    setTabToolTip(addTab(times_, tr("Time per kernel")), tr("Every kernel that has run on these operands."));
    setTabToolTip(addTab(quantization_, tr("Quantization error")), tr("How far quantizing moved each weight."));
    maps_[1]->map()->setAccessibleName(tr("Divergence map of the second run"));

    beside_->setMinimumWidth(12 * fontMetrics().averageCharWidth());
    QWidget* corner =
        captioned(tr("Side by side with"), beside_,
                  tr("Shows a second run beside the selected one. Ctrl+click in the run table does too."));
    corner->layout()->setContentsMargins(0, 0, 4, 1);
    setCornerWidget(corner);

    for (RunPane* pane : maps_) {
        connect(pane->map(), &DivergenceMap::cellSelected, this, [this, pane](Cell cell) {
            if (pane == paneOf(workspace_.selection().beside)) {
                workspace_.selectRun(workspace_.selection().beside);
            }
            workspace_.selectCell(cell);
            emit cellPicked();
        });
    }
    connect(&workspace, &Workspace::runSelected, this, &ResultTabs::showRuns);
    connect(&workspace, &Workspace::allKernelsRan, this, [this] {
        if (const RunPtr& shown = workspace_.selection().run; shown && shown->run.passed()) {
            setCurrentWidget(times_);
        }
    });
    connect(&workspace, &Workspace::positionChanged, this, &ResultTabs::showCell);
    connect(&workspace, &Workspace::weightChanged, this, &ResultTabs::showQuantization);
    showRuns();
    showQuantization();
}

void ResultTabs::addPair(const PanePair& panes, const QString& title, const QString& definition) {
    auto* page = new QWidget;
    auto* row = new QHBoxLayout(page);
    row->setContentsMargins({});
    row->setSpacing(3);
    for (RunPane* pane : panes) {
        row->addWidget(pane, 1);
    }
    setTabToolTip(addTab(page, title), plainTooltip(definition));
}

void ResultTabs::listRuns(QMenu& menu) {
    // More would not fit a small screen. Any run can be picked in the table.
    constexpr int kMostListed = 26;
    menu.addAction(tr("No other run"), this, [this] { workspace_.showBeside(nullptr); });
    const std::vector<RunPtr>& runs = workspace_.runs().all();
    for (const RunPtr& record : std::span(runs).last(std::min<std::size_t>(runs.size(), kMostListed))) {
        const QString words = QString(runLead(*record) + " · " + runDetails(*record)).replace('&', "&&");
        menu.addAction(words, this,
                       [this, number = record->number] { workspace_.showBeside(workspace_.runs().numbered(number)); })
            ->setEnabled(record != workspace_.selection().run);
    }
}

QWidget* ResultTabs::tabOf(Panel panel) const {
    switch (panel) {
        case Panel::Divergence:
            return maps_[0]->parentWidget();
        case Panel::Plots:
            return plots_[0]->parentWidget();
        case Panel::Times:
            return times_;
        case Panel::Quantization:
            return quantization_;
        default:
            return nullptr;
    }
}

/// The earlier run is on the left, so that neither moves when the other is selected.
std::array<RunPtr, 2> ResultTabs::shownRuns() const {
    const Selection& selection = workspace_.selection();
    if (!selection.run || !selection.beside) {
        return {selection.run, nullptr};
    }
    return selection.run->number < selection.beside->number ? std::array{selection.run, selection.beside}
                                                            : std::array{selection.beside, selection.run};
}

RunPane* ResultTabs::paneOf(const RunPtr& record) const {
    const std::array<RunPtr, 2> runs = shownRuns();
    return record && (record == runs[0] || record == runs[1]) ? maps_[record == runs[0] ? 0 : 1] : nullptr;
}

void ResultTabs::showRuns() {
    const std::array<RunPtr, 2> runs = shownRuns();
    for (const PanePair& panes : {maps_, plots_}) {
        panes[0]->setRun(runs[0], runs[1]);
        panes[1]->setRun(runs[1], runs[0]);
        panes[1]->setVisible(runs[1] != nullptr);
    }
    const RunPtr& selected = workspace_.selection().run;
    const bool hidesFailure = selected && !selected->run.passed() && currentWidget() == times_;
    if (hidesFailure || (selected && currentWidget() == quantization_)) {
        setCurrentWidget(tabOf(Panel::Divergence));
    }
    const RunPtr& beside = workspace_.selection().beside;
    beside_->setWords(beside ? tr("run %1").arg(beside->number) : tr("none"));
    showCell();
    showTimes();
}

void ResultTabs::showCell() {
    const Selection& selection = workspace_.selection();
    for (const RunPtr& record : {selection.run, selection.beside}) {
        if (RunPane* pane = paneOf(record)) {
            const bool applies =
                record->weight == selection.run->weight && selection.cell && selection.cell->row < record->truth->rows;
            pane->map()->setSelectedCell(applies ? selection.cell : std::nullopt);
        }
    }
}

void ResultTabs::showTimes() {
    const RunPtr& selected = workspace_.selection().run;
    std::map<QString, PlotBar> latest;
    for (const RunPtr& record : workspace_.runs().all()) {
        const Run& run = record->run;
        if (!selected || record->weight != selected->weight || record->truth->rows != selected->truth->rows ||
            run.seconds <= 0 || !run.settings.faults.empty()) {
            continue;
        }
        QString name = nameText(run.name);
        name += run.settings.threads > 0 ? ", " + countText(run.settings.threads, tr("thread")) : QString();
        if (PlotBar& bar = latest[name]; !bar.highlighted) {
            const double milliseconds = run.seconds * 1000;
            bar = {name, milliseconds, timeText(milliseconds) + (run.passed() ? "" : " ✗"), record == selected};
        }
    }
    std::vector<PlotBar> bars;
    bars.reserve(latest.size());
    for (const auto& [name, bar] : latest) {
        bars.push_back(bar);
    }
    std::ranges::sort(bars, {}, &PlotBar::value);
    times_->setChart(barChart(tr("milliseconds"), std::move(bars)));
}

void ResultTabs::showQuantization() {
    const WeightPtr& weight = workspace_.weight();
    const bool quantized = weight && weight->quantizedTo != nullptr;
    setTabVisible(indexOf(quantization_), quantized);
    if (quantized) {
        quantization_->setWeights(weight->original, weight->view);
        setCurrentWidget(quantization_);
    } else {
        quantization_->clear();
    }
}

}  // namespace quantlens
