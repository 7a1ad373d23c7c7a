#include "app/lessons/lesson_player.h"

#include "app/workspace/workspace.h"
#include "widgets/block_motion.h"

namespace quantlens {

LessonPlayer::LessonPlayer(WindowHost& host, QObject* parent) : QObject(parent), host_(host) {
    Workspace& workspace = host.workspace();
    connect(&workspace, &Workspace::weightChanged, this, &LessonPlayer::onWeightChanged);
    // Queued, so that the step has finished setting the window up.
    connect(&workspace, &Workspace::runSelected, this, &LessonPlayer::noteWhetherAway, Qt::QueuedConnection);
    connect(&workspace.jobs(), &Jobs::started, this, [this](Lane lane) {
        if (lane == Lane::Run && state_ == State::Asking && borrowed_) {
            emit runPressed();
        }
    });
    connect(&workspace.jobs(), &Jobs::cancelled, this, [this] {
        if (state_ == State::Running) {
            enter(State::Failed, tr("The step was cancelled. Press Reset to run it again."));
        }
    });
}

void LessonPlayer::start(Lesson lesson) {
    lesson_ = std::move(lesson);
    learnerChanges_.clear();
    goTo(0);
}

void LessonPlayer::stop() {
    Workspace& workspace = host_.workspace();
    workspace.jobs().cancel(Lane::Lesson);
    if (borrowed_) {
        const Borrowed before = *borrowed_;
        giveBack();
        workspace.showBeside(nullptr);
        workspace.setWeight(before.weight);
        // Again, since the lesson's weight may not have taken all of them.
        workspace.setSettings(before.settings);
        workspace.selectRun(workspace.runs().numbered(before.run));
    }
    scene_.reset();
    enter(State::Stopped);
}

void LessonPlayer::goTo(int step) {
    step_ = std::clamp(step, 0, static_cast<int>(lesson_.steps.size()) - 1);
    chosen_.reset();
    play();
}

void LessonPlayer::change(const QJsonObject& changes) {
    for (const QString& key : changes.keys()) {
        learnerChanges_[step_][key] = changes[key];
    }
    play();
}

void LessonPlayer::undoChanges() {
    learnerChanges_.clear();
    play();
}

void LessonPlayer::answer(int choice) {
    if (state_ == State::Asking) {
        chosen_ = choice;
        setUpWindow();
        showResult();
    }
}

LessonSetup LessonPlayer::setup() const {
    LessonSetup setup;
    for (int step = 0; step <= step_; ++step) {
        setup.change(lesson_.steps[step].changes);
        if (const auto changes = learnerChanges_.find(step); changes != learnerChanges_.end()) {
            setup.change(changes->second);
        }
    }
    return setup;
}

void LessonPlayer::play() {
    struct Outcome {
        std::optional<LessonScene> scene;
        QString problem;
    };
    const LessonSetup wanted = setup();
    const WeightPtr sameWeight = scene_ && scene_->setup.weight == wanted.weight ? scene_->record.weight : nullptr;
    enter(State::Running);
    host_.workspace().jobs().start(
        Lane::Lesson, tr("Running the lesson"),
        [step = step(), wanted, sameWeight](JobContext& job) -> Outcome {
            try {
                return {stageStep(step, wanted, sameWeight, job.progress), {}};
            } catch (const std::exception& error) {
                return {{}, tr("This step cannot run: %1. Pick another format, or press Reset.").arg(error.what())};
            }
        },
        [this](Outcome outcome) {
            if (!outcome.scene) {
                enter(State::Failed, outcome.problem);
                return;
            }
            scene_ = std::move(outcome.scene);
            setUpWindow();
            if (step().choices.empty() || chosen_) {
                showResult();
            } else {
                enter(State::Asking);
            }
        });
}

void LessonPlayer::setUpWindow() {
    Workspace& workspace = host_.workspace();
    BlockGrids& grids = host_.grids();
    if (!borrowed_) {
        const RunPtr& run = workspace.selection().run;
        borrowed_ = {workspace.weight(), run ? run->number : 0, workspace.activation(), workspace.settings(),
                     grids.coloring(),   grids.wrap(),          grids.rightOrder()};
    }
    clearExhibit();
    const LessonSetup& wanted = scene_->setup;
    workspace.showBeside(nullptr);
    workspace.setWeight(scene_->record.weight);
    workspace.jobs().cancel(Lane::Run);
    workspace.selectRun(nullptr);
    workspace.setActivation(scene_->record.activation);
    workspace.setSettings(wanted.settings);
    grids.setColoring(wanted.coloring);
    grids.setWrap(wanted.wrap);
    grids.setRightOrder(wanted.rightOrder);
    host_.reveal(Panel::Grids);
    selectPosition();
}

void LessonPlayer::showResult() {
    Workspace& workspace = host_.workspace();
    RunPtr beside;
    if (scene_->beside) {
        beside = workspace.runs().add(*scene_->beside);
    }
    workspace.addRun(scene_->record);
    workspace.showBeside(beside);
    ownRuns_ = {workspace.selection().run->number, beside ? beside->number : 0};
    selectPosition();
    // Only now, since the inspector would give away the answer to a question about the weight.
    if (scene_->setup.element) {
        workspace.selectElement(scene_->setup.selectedElement());
    }
    if (step().exhibit == LessonExhibit::BlockMotion) {
        auto* motion = new BlockMotion;
        motion->setGrid({scene_->setup.weight.out, scene_->setup.weight.blocks}, scene_->setup.rightOrder);
        host_.addResultTab(exhibit_ = motion, tr("Blocks moving"));
        motion->play();
    } else if (scene_->costs) {
        host_.addResultTab(exhibit_ = makeStepCostPlots(*scene_->costs), tr("Cost per step"));
    }
    if (const std::optional<Panel> panel = step().panel) {
        // Not before the run's diagnosis is in, which raises a panel of its own.
        workspace.whenIdle(this, [this, panel, shown = workspace.selection().run.get()] {
            if (state_ == State::Shown && host_.workspace().selection().run.get() == shown) {
                host_.pointAt(*panel);
            }
        });
    }
    enter(State::Shown);
}

void LessonPlayer::selectPosition() {
    Workspace& workspace = host_.workspace();
    const LessonSetup& wanted = scene_->setup;
    workspace.selectCell({0, wanted.selectedBlock().row});
    workspace.selectBlock(wanted.selectedBlock());
}

void LessonPlayer::giveBack() {
    const Borrowed before = *std::exchange(borrowed_, std::nullopt);
    clearExhibit();
    host_.workspace().setActivation(before.activation);
    host_.workspace().setSettings(before.settings);
    host_.grids().setColoring(before.coloring);
    host_.grids().setWrap(before.wrap);
    host_.grids().setRightOrder(before.rightOrder);
}

void LessonPlayer::clearExhibit() {
    host_.stopPointing();
    if (exhibit_) {
        delete exhibit_;
        host_.reveal(Panel::Divergence);
    }
}

void LessonPlayer::noteWhetherAway() {
    const RunPtr& run = host_.workspace().selection().run;
    const bool showsOwnRun = run && std::ranges::count(ownRuns_, run->number) > 0;
    const bool away = state_ == State::Asking ? !borrowed_ : state_ == State::Shown && !showsOwnRun;
    if (std::exchange(isAway_, away) != away) {
        emit changed();
    }
}

void LessonPlayer::onWeightChanged() {
    Workspace& workspace = host_.workspace();
    if (!borrowed_ || (scene_ && workspace.weight() == scene_->record.weight)) {
        return;
    }
    giveBack();
    // The lesson's second run is no comparison for the user's weight.
    const RunPtr& beside = workspace.selection().beside;
    if (beside && beside->number == ownRuns_[1] && beside->weight != workspace.weight()) {
        workspace.showBeside(nullptr);
    }
    // A run that the change itself started has the lesson's settings.
    if (workspace.jobs().busy(Lane::Run)) {
        workspace.run();
    }
}

void LessonPlayer::enter(State state, const QString& problem) {
    state_ = state;
    problem_ = problem;
    isAway_ = false;
    emit changed();
}

}  // namespace quantlens
