#include "app/lessons/step_costs.h"

#include <QBoxLayout>
#include <QElapsedTimer>

#include "core/dispatch/matmul.h"
#include "widgets/plots/plot.h"

namespace quantlens {
namespace {

constexpr int kDecodeSteps = 16;
/// A step counts with its fastest round, since one interruption would dwarf the difference that is being shown.
constexpr int kCostRounds = 5;

double secondsOn(const QElapsedTimer& timer) {
    return 1e-9 * static_cast<double>(timer.nsecsElapsed());
}

void addDecodeSteps(const TensorView& x, const TensorView& weight, Progress* progress, std::vector<StepCost>& costs) {
    std::vector<float> y(x.rows() * weight.rows());
    Scope scope;
    Trace trace;
    QElapsedTimer timer;
    for (int step = 0; step < kDecodeSteps; ++step) {
        scope.reset();
        timer.start();
        matmul(x, weight, y, scope, {.prepackWeights = true, .trace = &trace, .progress = progress});
        costs.push_back({adapterBytesIn(trace), secondsOn(timer)});
    }
}

StepCosts measureOneRound(const TensorView& x, const TensorView& weight, Progress* progress) {
    StepCosts costs{.everyStep = {StepCost{}}};
    addDecodeSteps(x, weight, progress, costs.everyStep);

    QElapsedTimer timer;
    timer.start();
    const TensorView prepacked = weight.prepack(BlockOrder::InputBlockMajor, {.progress = progress});
    const bool copied = !prepacked.storage().bytes().isSameAs(weight.storage().bytes());
    costs.once.push_back({copied ? prepacked.touchedBytes() : 0, secondsOn(timer)});
    addDecodeSteps(x, prepacked, progress, costs.once);
    return costs;
}

}  // namespace

StepCosts measureStepCosts(const TensorView& x, const TensorView& weight, Progress* progress) {
    StepCosts best = measureOneRound(x, weight, progress);
    for (int round = 1; round < kCostRounds; ++round) {
        const StepCosts again = measureOneRound(x, weight, progress);
        for (std::size_t step = 0; step < best.once.size(); ++step) {
            best.everyStep[step].seconds = std::min(best.everyStep[step].seconds, again.everyStep[step].seconds);
            best.once[step].seconds = std::min(best.once[step].seconds, again.once[step].seconds);
        }
    }
    return best;
}

std::int64_t adapterBytesIn(const Trace& trace) {
    std::int64_t bytes = 0;
    for (const AdapterEvent& event : trace.adapters()) {
        bytes += event.bytes;
    }
    return bytes;
}

StepCost totalCost(std::span<const StepCost> costs) {
    StepCost total;
    for (const StepCost& cost : costs) {
        total.bytes += cost.bytes;
        total.seconds += cost.seconds;
    }
    return total;
}

QWidget* makeStepCostPlots(const StepCosts& costs) {
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    row->setSpacing(0);
    const auto addPlot = [&](const QString& name, const QString& unit, double (*valueOf)(const StepCost&)) {
        std::vector<PlotSeries> series{{Plot::tr("every token")}, {Plot::tr("once")}};
        for (std::size_t step = 0; step < costs.once.size(); ++step) {
            series[0].points.emplace_back(step, valueOf(costs.everyStep[step]));
            series[1].points.emplace_back(step, valueOf(costs.once[step]));
        }
        auto* plot = new Plot(name, {});
        plot->setChart(lineChart({Plot::tr("decode step (0 is the load)")}, {unit}, std::move(series)));
        row->addWidget(plot);
    };
    addPlot(Plot::tr("Bytes copied per step"), Plot::tr("MB copied"),
            [](const StepCost& cost) { return 1e-6 * static_cast<double>(cost.bytes); });
    addPlot(Plot::tr("Time per step"), Plot::tr("time (ms)"), [](const StepCost& cost) { return 1e3 * cost.seconds; });
    return both;
}

}  // namespace quantlens
