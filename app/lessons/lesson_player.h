#pragma once

#include <QObject>
#include <QPointer>

#include <array>
#include <map>

#include "app/lessons/lesson_scene.h"

namespace quantlens {

/// Plays a lesson on the real workspace. It borrows the window: whatever the lesson set, an injected fault above all,
/// is put back when the lesson is left or the user turns to another weight.
class LessonPlayer : public QObject {
    Q_OBJECT

public:
    enum class State : std::uint8_t {
        Stopped,
        Running,
        Asking,  ///< The run is held back until `answer`.
        Shown,
        Failed,  ///< `problem` says why.
    };

    LessonPlayer(WindowHost& host, QObject* parent);

    void start(Lesson lesson);
    void stop();
    void goTo(int step);
    /// As if this step's "set" had these keys too, so they last until a later step sets them.
    void change(const QJsonObject& changes);
    /// Back to the lesson's own shape and format.
    void undoChanges();
    void answer(int choice);
    /// Sets the window up for this step again, with the learner's changes.
    void play();

    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] const Lesson& lesson() const { return lesson_; }
    [[nodiscard]] int stepIndex() const { return step_; }
    [[nodiscard]] const LessonStep& step() const { return lesson_.steps[step_]; }
    [[nodiscard]] LessonSetup setup() const;
    /// These two are for the states Asking and Shown.
    [[nodiscard]] const Facts& facts() const { return scene_->facts; }
    [[nodiscard]] std::optional<int> chosen() const { return chosen_; }
    [[nodiscard]] const QString& problem() const { return problem_; }

    /// Whether the user has turned to another weight or run than the step is about.
    [[nodiscard]] bool isAway() const { return isAway_; }

signals:
    void changed();
    /// The window's own Run was pressed, while a question is open.
    void runPressed();

private:
    /// What the window showed before the lesson.
    struct Borrowed {
        WeightPtr weight;
        /// Its number, or zero.
        int run;
        ActivationSpec activation;
        RunSettings settings;
        GridColoring coloring;
        GridWrap wrap;
        BlockOrder rightOrder;
    };

    void setUpWindow();
    void showResult();
    void selectPosition();
    void giveBack();
    void onWeightChanged();
    void clearExhibit();
    void noteWhetherAway();
    void enter(State state, const QString& problem = {});

    WindowHost& host_;
    Lesson lesson_;
    int step_ = 0;
    std::map<int, QJsonObject> learnerChanges_;
    State state_ = State::Stopped;
    QString problem_;
    std::optional<int> chosen_;
    std::optional<LessonScene> scene_;
    std::optional<Borrowed> borrowed_;
    QPointer<QWidget> exhibit_;
    /// The numbers of the runs that the step has shown.
    std::array<int, 2> ownRuns_{};
    bool isAway_ = false;
};

}  // namespace quantlens
