// The model, the weight and the settings. workspace_runs.cpp has the runs and the selection.
#include "app/workspace/workspace.h"

#include "widgets/base/file_text.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

/// Asking the file system beats being told by it: it also sees a file that was replaced, or changed over a network.
constexpr int kChangeCheckMilliseconds = 1000;
constexpr std::int64_t kFirstRowCount = 32;

QString adviceAfter(Lane lane) {
    switch (lane) {
        case Lane::Open:
            return Workspace::tr("What was open stays open. For bare blocks, use File ▸ Open Raw Dump.");
        case Lane::Prepare:
            return Workspace::tr("Nothing was changed. Choose another and try again.");
        case Lane::Save:
            return Workspace::tr("Nothing was written. Try another name or folder.");
        default:
            return Workspace::tr("Earlier runs are kept. Change what it names and try again.");
    }
}

/// Without the faults and kernels that the weight's format cannot have.
RunSettings fitted(RunSettings settings, const WeightPtr& weight) {
    if (!weight) {
        return settings;
    }
    const Format& format = weight->view.format();
    std::erase_if(settings.faults, [&](const Fault* fault) { return !fault->appliesTo(format); });
    if (settings.userKernel && settings.userKernel->format != &format) {
        settings.userKernel.reset();
    }
    if (settings.kernel != nullptr && &settings.kernel->format() != &format) {
        settings.kernel = nullptr;
    }
    return settings;
}

}  // namespace

Workspace::Workspace(QObject* parent) : QObject(parent) {
    next_.activation.rows = kFirstRowCount;
    connect(&jobs_, &Jobs::failed, this, &Workspace::reportFailure);
    connect(&jobs_, &Jobs::cancelled, this, [this] { waiting_ = nullptr; });
    connect(&jobs_, &Jobs::changed, this, [this] {
        if (waiting_) {
            withOperands(std::exchange(waiting_, nullptr));
        }
    });
    connect(&runs_, &RunList::removed, this, &Workspace::forget);
    connect(&changeTimer_, &QTimer::timeout, this, &Workspace::lookForChanges);
    changeTimer_.start(kChangeCheckMilliseconds);
}

void Workspace::whenIdle(QObject* context, std::function<void()> next) {
    const auto type = static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection);
    const auto proceed = [this, context, next = std::move(next)] { jobs_.busy() ? whenIdle(context, next) : next(); };
    if (jobs_.busy()) {
        connect(&jobs_, &Jobs::changed, context, proceed, type);
    } else {
        QMetaObject::invokeMethod(context, proceed, Qt::QueuedConnection);
    }
}

void Workspace::open(const std::filesystem::path& path, const std::string& tensor) {
    openWith(path, [path] { return Document{Model::open(path)}; }, tensor);
}

void Workspace::openRawDump(const std::filesystem::path& path, const RawDump& dump) {
    openWith(path, [path, dump] { return Document{Model::fromRawDump(path, dump), dump}; }, {});
}

void Workspace::reload() {
    const bool ofWeight = weight() && weight()->isInFile() && (weight()->hasChanged() || !model().hasChanged());
    const Document& old = ofWeight ? weight()->document : document_;
    if (const std::filesystem::path path = old.model.path(); !path.empty()) {
        const auto read = [path, dump = old.rawDump] {
            return Document{dump ? Model::fromRawDump(path, *dump) : Model::open(path), dump};
        };
        openWith(path, read, ofWeight ? weight()->name : std::string(), true);
    }
}

void Workspace::openWith(const std::filesystem::path& path, const std::function<Document()>& read,
                         const std::string& tensor, bool reloading) {
    const Format* quantizedTo = reloading && !tensor.empty() ? weight()->quantizedTo : nullptr;
    jobs_.start(
        Lane::Open, tr("Opening %1").arg(fileNameText(path)),
        [read, tensor, reloading, quantizedTo](JobContext& job) {
            const Document document = read();
            if (!tensor.empty()) {
                try {
                    return std::pair(document, loadWeight(document, tensor, quantizedTo, &job.progress));
                } catch (const Error&) {
                    // The rewritten file need not have the tensor that was selected.
                    if (!reloading) {
                        throw;
                    }
                }
            }
            const std::optional<std::string> first = firstWeightName(document.model);
            return std::pair(document, first ? loadWeight(document, *first, nullptr, &job.progress) : nullptr);
        },
        [this](const std::pair<Document, WeightPtr>& opened) { adopt(opened.first, opened.second); });
}

void Workspace::setModel(const Model& model, const std::string& tensor) {
    jobs_.cancel(Lane::Open);
    adopt({model}, nullptr);
    if (const auto name = tensor.empty() ? firstWeightName(model) : tensor) {
        selectTensor(*name);
    }
}

void Workspace::adopt(const Document& document, const WeightPtr& weight) {
    document_ = document;
    changeReported_ = false;
    runs_.removeIf([](const RunRecord& record) { return record.weight->hasChanged(); });
    emit modelChanged();
    setWeight(weight);
}

void Workspace::selectTensor(const std::string& name) {
    prepareWeight(document_, name, nullptr);
}

void Workspace::selectMatrix(std::int64_t matrix) {
    if (const WeightPtr shown = weight()) {
        const std::string& stack = shown->document.model.tensors()[shown->tensor.index].name;
        prepareWeight(shown->document, matrixName(stack, matrix), shown->quantizedTo);
    }
}

void Workspace::quantizeTo(const Format* format) {
    withOperands([this, format] {
        if (const WeightPtr shown = weight()) {
            prepareWeight(shown->document, shown->name, format);
        }
    });
}

void Workspace::prepareWeight(const Document& document, const std::string& name, const Format* quantizeTo) {
    // Going back to a weight brings back its runs, and spares quantizing it again.
    for (const RunPtr& record : runs_.all()) {
        const Weight& known = *record->weight;
        if (known.isOf(document.model) && known.name == name && known.quantizedTo == quantizeTo) {
            setWeight(record->weight);
            return;
        }
    }
    const QString title = (quantizeTo != nullptr ? tr("Quantizing %1") : tr("Reading %1")).arg(nameText(name));
    try {
        if (quantizeTo == nullptr && loadsInPlace(document.model, name)) {
            setWeight(loadWeight(document, name));
            return;
        }
    } catch (const Error& error) {
        reportFailure(Lane::Prepare, title, toQString(error.what()));
        return;
    }
    jobs_.start(
        Lane::Prepare, title,
        [document, name, quantizeTo](JobContext& job) { return loadWeight(document, name, quantizeTo, &job.progress); },
        [this](const WeightPtr& loaded) { setWeight(loaded); });
}

void Workspace::setWeight(const WeightPtr& weight) {
    const auto latest = std::find_if(runs_.all().rbegin(), runs_.all().rend(),
                                     [&](const RunPtr& record) { return record->weight == weight; });
    changeWeight(weight, latest != runs_.all().rend() ? *latest : nullptr);
    jobs_.cancel(Lane::Prepare);
}

void Workspace::changeWeight(const WeightPtr& weight, const RunPtr& record) {
    if (weight != next_.weight) {
        next_ = {weight, next_.activation};
        selection_ = {.beside = selection_.beside};
        if (weight && weight->view.shape().elementCount() > 0) {
            selection_.block = BlockIndex{};
        }
        settings_ = fitted(settings_, weight);
        emit weightChanged();
        emit settingsChanged();
    }
    showRun(record);
}

void Workspace::setActivation(const ActivationSpec& activation) {
    if (!sameActivation(activation, next_.activation)) {
        next_ = {next_.weight, activation};
        emit settingsChanged();
    }
}

void Workspace::loadActivation(const std::filesystem::path& path, const std::optional<Shape>& rawShape) {
    withOperands([this, path, rawShape] {
        jobs_.start(
            Lane::Prepare, tr("Reading %1").arg(fileNameText(path)),
            [operands = next_, path, rawShape](JobContext&) {
                ActivationSpec given = activationFromFile(path, rawShape);
                if (operands.weight) {
                    // So that an array that does not fit is refused now, and the one in use stays.
                    makeActivation(given, operands.weight->view.shape());
                }
                return given;
            },
            [this](const ActivationSpec& given) { setActivation(given); });
    });
}

void Workspace::setSettings(const RunSettings& settings) {
    settings_ = fitted(settings, weight());
    emit settingsChanged();
}

void Workspace::withOperands(std::function<void()> request) {
    if (!jobs_.busy(Lane::Open) && !jobs_.busy(Lane::Prepare)) {
        request();
        return;
    }
    waiting_ = [this, earlier = std::move(waiting_), request = std::move(request)] {
        if (earlier) {
            earlier();
        }
        withOperands(request);
    };
}

void Workspace::reportFailure(Lane lane, const QString& title, const QString& cause) {
    if (lane == Lane::Open || lane == Lane::Prepare) {
        waiting_ = nullptr;
    }
    emit failed(tr("%1 failed: %2").arg(title, cause), adviceAfter(lane));
    changeReported_ = changeReported_ && lane != Lane::Run;
    lookForChanges();
}

void Workspace::lookForChanges() {
    const bool changed = model().hasChanged() || (weight() && weight()->hasChanged());
    if (std::exchange(changeReported_, changed) != changed && changed) {
        emit fileChanged();
    }
}

}  // namespace quantlens
