// The runs and the selection. workspace.cpp has the model, the weight and the settings.
#include "app/workspace/workspace.h"
#include "core/io/arrays.h"
#include "widgets/base/file_text.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

/// Of the runs from that number on, one that fails, or else the fastest.
RunPtr mostTellingOf(const std::vector<RunPtr>& runs, int firstNumber) {
    return std::ranges::min(runs, {}, [&](const RunPtr& record) {
        return std::tuple(record->number < firstNumber, record->run.passed(), record->run.seconds);
    });
}

}  // namespace

void Workspace::runEach(const std::vector<RunSettings>& variants) {
    withOperands([this, variants] { startRuns(variants); });
}

void Workspace::run() {
    withOperands([this] { startRuns({settings_}); });
}

void Workspace::runAllKernels(const std::optional<UserKernel>& extra) {
    withOperands([this, extra] {
        RunSettings base = settings_;
        base.userKernel.reset();
        std::vector<RunSettings> variants = weight() ? settingsForAllKernels(weight()->view, base) : std::vector{base};
        if (weight() && extra && extra->format == &weight()->view.format()) {
            variants.push_back({.userKernel = extra});
        }
        startRuns(variants, Choice::MostTelling);
    });
}

void Workspace::startRuns(const std::vector<RunSettings>& variants, Choice choice) {
    if (!weight()) {
        emit failed(tr("There is no weight to multiply."), tr("Open a model and select a tensor."));
        return;
    }
    if (variants.empty()) {
        return;
    }
    const QString name = nameText(weight()->name);
    jobs_.start(
        Lane::Run, variants.size() == 1 ? tr("Running %1").arg(name) : tr("Running the kernels on %1").arg(name),
        [this, operands = next_, variants](JobContext& job) mutable {
            operands.complete(job.progress);
            if (variants.size() == 1) {
                return recordRun(operands, variants.front(), job.progress);
            }
            job.progress.begin(std::ssize(variants));
            Progress ofOneRun(&job.progress);
            for (const RunSettings& variant : std::span(variants).first(variants.size() - 1)) {
                job.post([this, record = recordRun(operands, variant, ofOneRun)] { keep(record); });
                job.progress.advance();
            }
            return recordRun(operands, variants.back(), ofOneRun);
        },
        [this, choice, count = std::ssize(variants)](RunRecord record) {
            RunPtr chosen = keep(std::move(record));
            if (choice == Choice::MostTelling) {
                chosen = mostTellingOf(runs_.all(), chosen->number - static_cast<int>(count) + 1);
            }
            finishRun(chosen);
            if (choice == Choice::MostTelling) {
                emit allKernelsRan();
            }
        });
}

void Workspace::applyRemedy(const Remedy& remedy) {
    if (const RunPtr fallback = selection_.run) {
        setActivation(fallback->activation);
        setSettings(withRemedy(fallback->run.settings, remedy));
        run();
    }
}

void Workspace::compare(const Comparison& files) {
    withOperands([this, files] {
        if (!weight()) {
            emit failed(tr("There is no weight to compare with."), tr("Open a model and select a tensor."));
            return;
        }
        jobs_.start(
            Lane::Run, tr("Comparing %1").arg(fileNameText(files.output)),
            [operands = next_, files](JobContext& job) mutable {
                const TensorView output = readArray(files.output, files.outputShape);
                if (!files.input.empty()) {
                    operands = {operands.weight, activationFromFile(files.input, files.inputShape)};
                }
                operands.complete(job.progress);
                return recordOutput(operands, output, files.output, job.progress);
            },
            [this](RunRecord record) {
                // The built-in kernels can then be run on the same activation.
                setActivation(record.activation);
                finishRun(keep(std::move(record)));
            });
    });
}

void Workspace::addRun(RunRecord record) {
    selectRun(keep(std::move(record)));
}

void Workspace::finishRun(const RunPtr& record) {
    // A user who has gone on to another tensor is not pulled back.
    if (record->weight == weight()) {
        // A new result is shown at its worst, and not where the last one was being looked at.
        if (record->run.verdict.diverged > 0) {
            selection_.cell.reset();
        }
        showRun(record);
    }
}

RunPtr Workspace::keep(RunRecord record) {
    if (record.weight == next_.weight && sameActivation(record.activation, next_.activation)) {
        next_.truth = record.truth;
    }
    return runs_.add(std::move(record), std::array{selection_.run, selection_.beside});
}

void Workspace::forget(const RunPtr& record) {
    if (record == selection_.beside) {
        showBeside(nullptr);
    }
    if (record == selection_.run) {
        showRun(nullptr);
    }
}

void Workspace::selectRun(const RunPtr& record) {
    // A copy, because the argument may be the part of the selection that is about to change.
    changeWeight(record ? record->weight : weight(), RunPtr(record));
}

void Workspace::showRun(const RunPtr& record) {
    selection_.moveToRun(record);
    emit runSelected();
    emit positionChanged();
}

void Workspace::showBeside(const RunPtr& record) {
    selection_.beside = record != selection_.run ? record : nullptr;
    emit runSelected();
}

void Workspace::selectCell(Cell cell) {
    if (selection_.moveToCell(cell)) {
        emit positionChanged();
    }
}

void Workspace::selectBlock(BlockIndex block) {
    if (weight() && selection_.moveToBlock(block, weight()->grid())) {
        emit positionChanged();
    }
}

void Workspace::selectElement(int element) {
    if (selection_.block && element >= 0 && element < weight()->blocks.format().blockSize) {
        selection_.element = element;
        emit positionChanged();
    }
}

void Workspace::selectNextDivergence(bool backward) {
    if (const RunPtr& shown = selection_.run; shown && shown->run.verdict.diverged > 0) {
        const Run& made = shown->run;
        if (const auto next = nextDivergence(*shown->truth, made.output.floats(), made.verdict.arithmetic,
                                             selection_.cell, backward)) {
            selectCell(*next);
        }
    }
}

void Workspace::selectWorstCell() {
    if (selection_.run) {
        selectCell(selection_.run->run.verdict.worst);
    }
}

}  // namespace quantlens
