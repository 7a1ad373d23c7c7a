#include "app/window/exports.h"

#include <QApplication>
#include <QClipboard>
#include <QRegularExpression>
#include <QStandardPaths>

#include "app/workspace/insight.h"
#include "app/workspace/kernel_session.h"
#include "app/workspace/repeat_command.h"
#include "app/workspace/workspace.h"
#include "core/analysis/case_export.h"
#include "core/io/gguf_writer.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/file_text.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

/// A tensor's name may hold anything, slashes included.
QString fileStemFor(const Weight& weight) {
    return nameText(weight.name).replace(QRegularExpression(R"([^\w-]+)"), "_");
}

std::vector<std::filesystem::path> inputsOf(const RunRecord& record) {
    std::vector<std::filesystem::path> inputs = record.weight->document.model.inputPaths();
    inputs.insert(inputs.end(), {record.activation.path, record.outputPath});
    if (record.run.settings.userKernel) {
        inputs.push_back(record.run.settings.userKernel->library);
    }
    std::erase(inputs, std::filesystem::path());
    return inputs;
}

}  // namespace

Exports::Exports(QWidget& window, Workspace& workspace, Insight& insight, KernelSession& kernels)
    : window_(window), workspace_(workspace), insight_(insight), kernels_(kernels) {
    connect(&workspace.jobs(), &Jobs::changed, this, [this] {
        if (!workspace_.jobs().busy(Lane::Save)) {
            reportViews_.reset();
        }
    });
}

void Exports::afterEarlierWrites(const std::function<void()>& start) {
    if (workspace_.jobs().busy(Lane::Save)) {
        workspace_.whenIdle(this, [this, start] { afterEarlierWrites(start); });
    } else {
        start();
    }
}

void Exports::writeLater(const std::filesystem::path& path, const std::function<std::string(Progress&)>& write) {
    afterEarlierWrites([this, name = fileNameText(path), write] {
        workspace_.jobs().start(
            Lane::Save, tr("Saving %1").arg(name), [write](JobContext& job) { return write(job.progress); },
            [this, name](const std::string& command) {
                if (!command.empty()) {
                    QApplication::clipboard()->setText(toQString(command));
                }
                emit done(command.empty() ? tr("Saved %1").arg(name)
                                          : tr("Saved %1, and copied the command that replays it").arg(name));
            });
    });
}

void Exports::saveWeight() {
    const WeightPtr weight = workspace_.weight();
    if (!weight) {
        return;
    }
    const QString suggestion = fileStemFor(*weight) + '-' + toQString(weight->view.format().name) + ".gguf";
    askToSave(&window_, tr("Save Weight as GGUF"), suggestion, [this, weight](const std::filesystem::path& path) {
        writeLater(path, [weight, path](Progress& progress) {
            const Model& model = weight->document.model;
            OutputFile file(path, model.inputPaths());
            writeGguf(file, std::array{GgufTensor{model.tensors()[weight->tensor.index].name, weight->view}}, nullptr,
                      {.progress = &progress});
            model.throwIfChanged();
            file.commit();
            return std::string();
        });
    });
}

void Exports::saveReport() {
    const RunPtr record = workspace_.selection().run;
    if (!record) {
        return;
    }
    const QString suggestion = tr("%1-run-%2.html").arg(fileStemFor(*record->weight)).arg(record->number);
    askToSave(&window_, tr("Export Report"), suggestion, [this, record](const std::filesystem::path& path) {
        const bool selected = record == workspace_.selection().run;
        const Report report{record, selected ? insight_.diagnosis() : record->diagnosis,
                            selected ? insight_.errorSplit() : std::nullopt, kernels_.isOfCheck(*record)};
        afterEarlierWrites([this, report, path] { drawAndWrite(report, path); });
    });
}

void Exports::drawAndWrite(const Report& report, const std::filesystem::path& path) {
    reportViews_.emplace(report.record);
    workspace_.jobs().start(
        Lane::Save, tr("Saving %1").arg(fileNameText(path)),
        [complete = report](JobContext& job) mutable {
            const RunRecord& made = *complete.record;
            if (!complete.diagnosis && made.run.source == RunSource::Dispatcher && made.run.verdict.diverged > 0) {
                complete.diagnosis = diagnose(*made.truth, made.run.output.floats(), {.progress = &job.progress});
                made.weight->document.model.throwIfChanged();
            }
            ReportViews::awaitDrawing(job.progress);
            return complete;
        },
        [this, path](Report complete) {
            complete.figures = reportViews_->figures();
            reportViews_.reset();
            writeLater(path, [complete, path](Progress&) {
                writeFile(path, complete.html().toStdString(), inputsOf(*complete.record));
                return std::string();
            });
        });
}

void Exports::saveCase() {
    const RunPtr record = workspace_.selection().run;
    if (!record) {
        return;
    }
    const CheckCase saved =
        kernels_.isOfCheck(*record) ? kernels_.report()->failure->smallest : CheckCase{.run = record->run};
    const auto truth = kernels_.isOfCheck(*record) ? std::make_shared<const GroundTruth>(saved.truth) : record->truth;
    askToSave(&window_, tr("Export Case to a New Folder"), tr("case-%1").arg(record->number),
              [this, record, truth, run = saved.run](const std::filesystem::path& folder) {
                  writeLater(folder, [record, truth, run, folder](Progress&) {
                      record->weight->document.model.throwIfChanged();
                      return exportCase(*truth, run, folder);
                  });
              });
}

void Exports::saveText(const QString& title, const QString& suggestion, const std::function<std::string()>& make) {
    askToSave(&window_, title, suggestion, [this, make](const std::filesystem::path& path) {
        writeLater(path, [path, make, inputs = workspace_.model().inputPaths()](Progress&) {
            writeFile(path, make(), inputs);
            return std::string();
        });
    });
}

void Exports::copyCommand() {
    if (const RunPtr& record = workspace_.selection().run) {
        try {
            const QString cache = QStandardPaths::writableLocation(QStandardPaths::CacheLocation);
            const QString command = toQString(repeatCommand(*record, toPath(cache)));
            QApplication::clipboard()->setText(command);
            emit done(tr("Copied: %1").arg(command));
        } catch (const Error& error) {
            emit workspace_.failed(tr("Copying the command failed: %1").arg(toQString(error.what())),
                                   tr("Use File ▸ Export Case, which saves the operands where you choose."));
        }
    }
}

}  // namespace quantlens
