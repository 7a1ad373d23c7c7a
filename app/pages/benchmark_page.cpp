#include "app/pages/benchmark_page.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>
#include <QSplitter>
#include <QTableView>

#include <utility>

#include "app/controls/choices.h"
#include "app/controls/elided_label.h"
#include "app/controls/flow_layout.h"
#include "app/controls/tables.h"
#include "app/controls/terms.h"
#include "app/pages/benchmark_results.h"
#include "app/workspace/workspace.h"
#include "core/io/arrays.h"
#include "core/kernels/cpu_features.h"
#include "core/support/text.h"
#include "widgets/base/indicator_style.h"
#include "widgets/plots/plot.h"

namespace quantlens {

BenchmarkPage::BenchmarkPage(Workspace& workspace)
    : workspace_(workspace),
      format_(new QComboBox),
      shape_(new QLineEdit("4096x4096")),
      rows_(new QLineEdit("1, 2, 4, 8, 16, 32, 128, 512")),
      order_(new QComboBox),
      precision_(new QComboBox),
      provider_(new QComboBox),
      threads_(makeThreadsBox()),
      cold_(new QCheckBox(tr("Cold"))),
      heading_(new ElidedLabel),
      times_(
          new Plot(tr("Time against rows"), tr("Press Start to see how the time grows with the activation's rows."))),
      roofline_(new Plot(tr("Roofline"), tr("The roofline shows how near each kernel comes to this machine's memory "
                                            "bandwidth and arithmetic rate."))),
      results_(new BenchmarkResults(this)),
      table_(makeSortedTable(tr("Benchmark results"), results_, tr("Each result that is timed is also checked."))) {
    auto* plots = new QSplitter;
    plots->addWidget(times_);
    plots->addWidget(roofline_);
    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(plots);
    halves->addWidget(table_);
    halves->setSizes({5500, 4500});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(makeControls());
    column->addWidget(heading_);
    column->addWidget(halves, 1);
    heading_->setText({}, toQString(cpuName()));
    fitColumns(*table_);
}

QLayout* BenchmarkPage::makeControls() {
    addFormats(*format_);
    chooseFormat(*format_, workspace_.weight() ? &workspace_.weight()->view.format() : nullptr);
    order_->addItem(tr("fastest"));
    addChoices(*order_, kBlockOrders);
    precision_->addItem(tr("both"));
    addChoices(*precision_, kPrecisions);
    addProviders(*provider_);
    provider_->setItemText(provider_->count() - 1, tr("all"));
    provider_->setItemData(provider_->count() - 1, {});
    shape_->setFixedWidth(fontMetrics().horizontalAdvance("128256x14336") + 12);
    rows_->setFixedWidth(fontMetrics().horizontalAdvance(rows_->text()) + 24);
    outlineIndicator(*cold_);
    cold_->setToolTip(tr("Rotate through more copies of the weight than any cache holds, as a decode step does"));

    auto* flow = new FlowLayout;
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 6, 6, 2);
    row->addLayout(flow, 1);
    flow->addWidget(captioned(tr("Format"), format_, tr("The format of the generated weight.")));
    flow->addWidget(captioned(tr("Shape"), shape_, tr("The weight's outputs and inputs, such as 14336x4096.")));
    flow->addWidget(
        captioned(tr("Row counts"), rows_, tr("The numbers of activation rows to time, parted by commas.")));
    flow->addWidget(captioned(tr("Order"), order_, terms::kOrder));
    flow->addWidget(captioned(tr("Precision"), precision_, terms::kPrecision));
    flow->addWidget(captioned(tr("Provider"), provider_, terms::kProvider));
    flow->addWidget(captioned(tr("Threads"), threads_, terms::kThreads));
    flow->addWidget(cold_);
    auto* begin = new QPushButton(tr("▶ Start"));
    begin->setAccessibleName(tr("Start the benchmark"));
    connect(begin, &QPushButton::clicked, this, &BenchmarkPage::start);
    row->addWidget(begin, 0, Qt::AlignTop);
    return row;
}

BenchmarkPlan BenchmarkPage::plan() const {
    const Shape shape = parseShape(shape_->text().toStdString());
    if (shape.rank() != 2) {
        throw Error("the shape must be two numbers, such as 4096x4096");
    }
    BenchmarkPlan plan{.formats = {chosenFormat(*format_)},
                       .shapes = {{shape[0], shape[1]}},
                       .rows = {},
                       .precisions = {Precision::Exact, Precision::Fast},
                       .providers = {},
                       .threads = {threads_->value()},
                       .cold = cold_->isChecked()};
    for (const QString& word : rows_->text().split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts)) {
        plan.rows.push_back(parseInteger(word.toStdString(), 1, kMostTypedRows, "a row count"));
    }
    if (plan.rows.empty()) {
        throw Error("give at least one row count");
    }
    if (const auto order = chosen<BlockOrder>(*order_)) {
        plan.orders = {*order};
    }
    if (const auto precision = chosen<Precision>(*precision_)) {
        plan.precisions = {*precision};
    }
    const bool everyProvider = !provider_->currentData().isValid();
    for (int item = 0; item + 1 < provider_->count(); ++item) {
        if (everyProvider ? item > 0 : item == provider_->currentIndex()) {
            plan.providers.push_back(provider_->itemData(item).toString().toStdString());
        }
    }
    return plan;
}

void BenchmarkPage::start() {
    BenchmarkPlan asked;
    try {
        asked = plan();
    } catch (const Error& error) {
        emit workspace_.failed(tr("The benchmark cannot start: %1").arg(toQString(error.what())), {});
        return;
    }
    const QString subject =
        tr("%1 [%2 × %3]").arg(format_->currentText()).arg(asked.shapes[0].out).arg(asked.shapes[0].in);
    workspace_.jobs().start(
        Lane::Benchmark, tr("Timing %1").arg(subject),
        [this, asked, subject](JobContext& job) mutable {
            bool isFirstCase = true;
            asked.onCase = [&](const std::vector<BenchmarkResult>& timed) {
                // The earlier results stay until the plan has proved that it can run.
                job.post([this, subject, timed, first = std::exchange(isFirstCase, false), cold = asked.cold,
                          dispatcherChooses = asked.providers.front().empty()] {
                    if (first) {
                        results_->reset(dispatcherChooses);
                        heading_->setText(subject,
                                          (cold ? tr("cold, on %1") : tr("warm, on %1")).arg(toQString(cpuName())));
                    }
                    results_->append(timed);
                    showResults();
                });
            };
            runBenchmark(asked, &job.progress);
            return true;
        },
        [](bool) {});
}

void BenchmarkPage::showResults() {
    times_->setChart(lineChart({tr("activation rows"), true}, {tr("milliseconds"), true}, results_->timeAgainstRows()));
    roofline_->setChart(
        lineChart({tr("operations per byte of the weight"), true}, {tr("GFLOP/s"), true}, results_->roofline()));
    fitColumns(*table_);
}

}  // namespace quantlens
