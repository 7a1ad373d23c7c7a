#include "app/window/imports.h"

#include <QMenu>

#include "app/dialogs/array_dialogs.h"
#include "app/dialogs/kernel_dialog.h"
#include "app/dialogs/raw_dump_dialog.h"
#include "app/workspace/dropped_files.h"
#include "app/workspace/workspace.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/file_text.h"

namespace quantlens {
namespace {

/// Dialogs are made when they are first needed, and then kept, so that a second try starts from the first.
template <class Dialog, class... Arguments>
void presentWithFile(Dialog*& dialog, const std::filesystem::path& path, Arguments&&... arguments) {
    if (dialog == nullptr) {
        dialog = new Dialog(std::forward<Arguments>(arguments)...);
    }
    if (!path.empty()) {
        dialog->setFile(path);
    }
    dialog->present();
}

}  // namespace

Imports::Imports(QWidget& window, Workspace& workspace, KernelSession& kernels)
    : window_(window), workspace_(workspace), kernels_(kernels) {}

void Imports::askForModel() {
    askToOpen(
        &window_, tr("Open Model"), tr("Models (*.gguf *.safetensors *.index.json *.npy);;All files (*)"),
        [this](const auto& path) { workspace_.open(path); }, fromPath(workspace_.model().path().parent_path()));
}

void Imports::askForRawDump(const std::filesystem::path& path) {
    presentWithFile(rawDump_, path, &window_, workspace_);
}

void Imports::askForActivation(const std::filesystem::path& path) {
    presentWithFile(activation_, path, &window_, workspace_);
}

void Imports::askForComparison(const std::filesystem::path& input, const std::filesystem::path& output) {
    presentWithFile(compare_, output, &window_, workspace_);
    if (!output.empty()) {
        compare_->setInput(input);
    }
}

void Imports::askForKernel(const std::filesystem::path& library) {
    const WeightPtr& weight = workspace_.weight();
    presentWithFile(kernel_, library, &window_, kernels_, weight ? &weight->view.format() : nullptr);
}

void Imports::drop(const std::vector<std::filesystem::path>& files, const QPoint& globalPosition) {
    std::vector<std::filesystem::path> models;
    std::vector<std::filesystem::path> arrays;
    for (const std::filesystem::path& path : files) {
        const FileContent content = contentOf(path);
        if (content == FileContent::Library) {
            askForKernel(path);
        } else {
            (content == FileContent::Model ? models : arrays).push_back(path);
        }
    }
    if (arrays.size() > (models.empty() ? 3U : 2U)) {
        emit workspace_.failed(tr("Those are too many arrays to tell apart."),
                               tr("Drop an activation and an output, with or without their weight."));
        return;
    }
    if (models.empty()) {
        if (arrays.size() == 1) {
            dropOneArray(arrays.front(), globalPosition);
        } else if (!arrays.empty()) {
            dropArrays(arrays);
        }
        return;
    }
    // Any shard opens them all.
    workspace_.open(models.front());
    workspace_.whenIdle(this, [this, arrays, model = models.front(), globalPosition] {
        if (arrays.empty() || workspace_.model().path() != model) {
            return;
        }
        if (arrays.size() == 2 && workspace_.model().tensors().size() > 1) {
            const ComparisonFiles sorted = sortArrays(arrays, workspace_.weight());
            askForComparison(sorted.input, sorted.output);
        } else {
            drop(arrays, globalPosition);
        }
    });
}

void Imports::dropOneArray(const std::filesystem::path& path, const QPoint& globalPosition) {
    const ActivationSpec& activation = workspace_.activation();
    auto* menu = new QMenu(&window_);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setAccessibleName(tr("Use of the dropped file"));
    menu->addAction(tr("&Compare as another engine's output…"), this,
                    [this, path, input = activation.path] { askForComparison(input, path); });
    if (contentOf(path) == FileContent::Npy) {
        menu->addAction(tr("Use as the &activation"), this, [this, path] { workspace_.loadActivation(path); });
        menu->addAction(tr("&Open as a weight"), this, [this, path] { workspace_.open(path); });
    } else {
        menu->addAction(tr("Use as the &activation…"), this, [this, path] { askForActivation(path); });
        menu->addAction(tr("Open as a &raw dump of blocks…"), this, [this, path] { askForRawDump(path); });
        menu->addAction(tr("&Open as a model"), this, [this, path] { workspace_.open(path); });
    }
    menu->popup(globalPosition);
}

void Imports::dropArrays(const std::vector<std::filesystem::path>& arrays) {
    const ComparisonFiles sorted = sortArrays(arrays, workspace_.weight());
    if (!sorted.weight.empty()) {
        workspace_.open(sorted.weight);
    }
    if (sorted.certain) {
        workspace_.compare({.input = sorted.input, .output = sorted.output});
    } else {
        askForComparison(sorted.input, sorted.output);
    }
}

}  // namespace quantlens
