#pragma once

#include <QObject>
#include <QTimer>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/workspace/jobs.h"
#include "app/workspace/run_list.h"
#include "app/workspace/selection.h"

namespace quantlens {

/// Another engine's result, as files. A shape is needed only for raw float32.
struct Comparison {
    /// Empty keeps the workspace's activation.
    std::filesystem::path input;
    std::optional<Shape> inputShape;
    std::filesystem::path output;
    std::optional<Shape> outputShape;
};

/// Everything that the window shows, with no widget in it: the open model, the selected weight, the settings, the
/// runs and the selection. The panels, the lessons and the tests all drive it through these members.
///
/// No member blocks or throws. What fails emits `failed` and changes nothing. A run that is asked for while a weight
/// is still loading waits for it, so `open(path); run();` does what it says.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(QObject* parent = nullptr);

    [[nodiscard]] Jobs& jobs() { return jobs_; }
    /// Calls `next` from the event loop once no work is left, unless `context` is destroyed first.
    void whenIdle(QObject* context, std::function<void()> next);
    /// Calls `request` now, or once the weight and the activation that are loading have arrived.
    void withOperands(std::function<void()> request);

    // The model. An empty tensor name picks the first weight.
    void open(const std::filesystem::path& path, const std::string& tensor = {});
    void openRawDump(const std::filesystem::path& path, const RawDump& dump);
    void setModel(const Model& model, const std::string& tensor = {});
    /// Opens the model's files again, and drops the runs on what they held before.
    void reload();
    [[nodiscard]] const Model& model() const { return document_.model; }
    [[nodiscard]] const Document& document() const { return document_; }

    // The weight. It need not be of the open model: a run of an earlier one, or a lesson, may bring its own.
    void selectTensor(const std::string& name);
    /// Another matrix of the selected 3-D tensor.
    void selectMatrix(std::int64_t matrix);
    /// Quantizes the selected tensor on the spot. Null goes back to the model's own bytes.
    void quantizeTo(const Format* format);
    void setWeight(const WeightPtr& weight);
    /// Null if there is none.
    [[nodiscard]] const WeightPtr& weight() const { return next_.weight; }

    // What the next run uses. Faults and kernels that the weight's format cannot have are dropped.
    void setActivation(const ActivationSpec& activation);
    void loadActivation(const std::filesystem::path& path, const std::optional<Shape>& rawShape = std::nullopt);
    void setSettings(const RunSettings& settings);
    [[nodiscard]] const ActivationSpec& activation() const { return next_.activation; }
    [[nodiscard]] const RunSettings& settings() const { return settings_; }

    // Runs. Each of these replaces the one that is under way, and selects the last run that it adds.
    void run();
    void runEach(const std::vector<RunSettings>& variants);
    /// This one selects a run that fails, or else the fastest. `extra` is run too, if it fits the weight.
    void runAllKernels(const std::optional<UserKernel>& extra = std::nullopt);
    /// Repeats the selected run with the remedy for its fallback, which stays in the settings.
    void applyRemedy(const Remedy& remedy);
    void compare(const Comparison& files);
    /// Adds and selects a run that was made elsewhere.
    void addRun(RunRecord record);
    [[nodiscard]] RunList& runs() { return runs_; }

    // The selection.
    /// Selects the run's weight too.
    void selectRun(const RunPtr& record);
    /// Null shows one run again.
    void showBeside(const RunPtr& record);
    void selectCell(Cell cell);
    void selectBlock(BlockIndex block);
    void selectElement(int element);
    void selectNextDivergence(bool backward = false);
    void selectWorstCell();
    [[nodiscard]] const Selection& selection() const { return selection_; }

signals:
    void modelChanged();
    /// The files of the model or of the weight are no longer what was opened. It is emitted once for each change.
    void fileChanged();
    void weightChanged();
    /// The activation or the settings.
    void settingsChanged();
    /// `selection().run` or `selection().beside`.
    void runSelected();
    void allKernelsRan();
    /// The cell, the block or the element.
    void positionChanged();
    /// `message` gives the cause, and `advice` the next step.
    void failed(const QString& message, const QString& advice);

private:
    /// Which of several runs is selected when they are done.
    enum class Choice : std::uint8_t { Last, MostTelling };

    void openWith(const std::filesystem::path& path, const std::function<Document()>& read, const std::string& tensor,
                  bool reloading = false);
    void adopt(const Document& document, const WeightPtr& weight);
    void prepareWeight(const Document& document, const std::string& name, const Format* quantizeTo);
    void changeWeight(const WeightPtr& weight, const RunPtr& record);
    void startRuns(const std::vector<RunSettings>& variants, Choice choice = Choice::Last);
    void finishRun(const RunPtr& record);
    void showRun(const RunPtr& record);
    RunPtr keep(RunRecord record);
    void forget(const RunPtr& record);
    void reportFailure(Lane lane, const QString& title, const QString& cause);
    void lookForChanges();

    Document document_;
    Operands next_;
    RunSettings settings_;
    RunList runs_;
    Selection selection_;
    std::function<void()> waiting_;
    QTimer changeTimer_;
    bool changeReported_ = false;
    /// Last, so that work has stopped before anything else is destroyed.
    Jobs jobs_;
};

}  // namespace quantlens
