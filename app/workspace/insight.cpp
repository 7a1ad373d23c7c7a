#include "app/workspace/insight.h"

#include "app/workspace/workspace.h"

namespace quantlens {

Insight::Insight(Workspace& workspace) : workspace_(workspace) {
    connect(&workspace, &Workspace::runSelected, this, &Insight::followRun);
    connect(&workspace, &Workspace::positionChanged, this, &Insight::followCell);
}

FaultSet Insight::faults() const {
    if (run_ && run_->run.source == RunSource::Dispatcher && !run_->run.settings.faults.empty()) {
        return run_->run.settings.faults;
    }
    return diagnosis() ? diagnosis()->causes : FaultSet();
}

void Insight::setErrorSharesWanted(bool wanted) {
    if (std::exchange(sharesWanted_, wanted) != wanted) {
        shareErrors();
    }
}

void Insight::followRun() {
    if (run_ == workspace_.selection().run) {
        return;
    }
    run_ = workspace_.selection().run;
    cell_ = workspace_.selection().cell;
    findings_ = {run_ ? run_->diagnosis : std::nullopt};
    history_.reset();
    workspace_.jobs().cancel(Lane::Diagnose);

    const bool dispatched = run_ && run_->run.source == RunSource::Dispatcher && !run_->weight->hasChanged();
    const bool diverged = dispatched && run_->run.verdict.diverged > 0;
    if (diverged || (dispatched && run_->run.trace.arithmetic() != Arithmetic::Float32)) {
        workspace_.jobs().start(
            Lane::Diagnose,
            (diverged ? tr("Diagnosing run %1") : tr("Splitting the error of run %1")).arg(run_->number),
            [record = run_, diverged](JobContext& job) {
                const Parallelism parallelism{.progress = &job.progress};
                Findings found{.split = splitError(*record->truth, record->run, parallelism)};
                if (diverged) {
                    found.diagnosis = diagnose(*record->truth, record->run.output.floats(), parallelism);
                }
                record->weight->document.model.throwIfChanged();
                return found;
            },
            [this](Findings found) {
                const FaultSet before = faults();
                findings_ = std::move(found);
                emit findingsChanged();
                if (faults() != before) {
                    traceCell();
                    shareErrors();
                }
            });
    }
    emit findingsChanged();
    emit historyChanged();
    traceCell();
    shareErrors();
}

void Insight::followCell() {
    const std::optional<Cell> before = std::exchange(cell_, workspace_.selection().cell);
    if (before != cell_) {
        traceCell();
    }
    if (before && cell_ && before->row != cell_->row) {
        shareErrors();
    }
}

void Insight::traceCell() {
    if (!run_ || !cell_ || run_->weight->hasChanged()) {
        workspace_.jobs().cancel(Lane::Inspect);
        history_.reset();
        emit historyChanged();
        return;
    }
    workspace_.jobs().start(
        Lane::Inspect, tr("Tracing the output cell"),
        [truth = run_->truth, cell = *cell_, known = faults()](JobContext&) {
            return cellHistory(*truth, cell, known);
        },
        [this](CellHistory traced) {
            history_ = std::move(traced);
            // Whoever picks a wrong cell wants to see the block that does it most harm.
            const auto harm = [](const HistoryStep& step) { return std::abs(step.replayedShare - step.share); };
            const auto worst = std::ranges::max_element(history_->steps, {}, harm);
            if (workspace_.selection().cellLeads && worst != history_->steps.end() && harm(*worst) > 0) {
                workspace_.selectBlock(worst->block);
            }
            emit historyChanged();
        });
}

void Insight::shareErrors() {
    workspace_.jobs().cancel(Lane::Shade);
    if (std::exchange(shares_, nullptr)) {
        emit errorSharesChanged();
    }
    if (!sharesWanted_ || !cell_ || faults().empty()) {
        return;
    }
    workspace_.jobs().start(
        Lane::Shade, tr("Sharing the error among the blocks"),
        [record = run_, row = cell_->row, known = faults()](JobContext& job) {
            auto shares = blockErrorShares(*record->truth, row, known, {.progress = &job.progress});
            record->weight->document.model.throwIfChanged();
            return std::make_shared<const std::vector<float>>(std::move(shares));
        },
        [this](std::shared_ptr<const std::vector<float>> shares) {
            shares_ = std::move(shares);
            emit errorSharesChanged();
        });
}

}  // namespace quantlens
