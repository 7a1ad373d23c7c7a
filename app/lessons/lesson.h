#pragma once

#include <QJsonObject>

#include <optional>
#include <vector>

#include "app/lessons/lesson_facts.h"
#include "app/lessons/window_host.h"

namespace quantlens {

/// A view that only lessons need.
enum class LessonExhibit : std::uint8_t { BlockMotion, StepCosts };

/// A sentence, and the conditions under which it is true.
struct Statement {
    QString text;
    std::vector<Condition> conditions;

    [[nodiscard]] bool holds(const Facts& facts) const;
};

struct LessonStep {
    QString title;
    QString text;
    /// What changes from the step before.
    QJsonObject changes;
    /// What differs in a second run, shown beside the first.
    std::optional<QJsonObject> beside;
    /// If there are choices, the run is held back until the learner has made one.
    QString question;
    std::vector<Statement> choices;
    Statement claim;
    /// For a shape or a format of the learner's with which the claim is false.
    QString otherwise;
    std::optional<Panel> panel;
    std::optional<LessonExhibit> exhibit;

    /// Why the claim is false: `otherwise`, or else the conditions that fail.
    [[nodiscard]] QString whyNot(const Facts& facts) const;
    /// Every fact that the step quotes or checks.
    [[nodiscard]] QStringList factNames() const;
};

struct Lesson {
    QString id;
    QString title;
    QString summary;
    std::vector<LessonStep> steps;
};

/// Throws an Error that gives the line or the step at fault.
Lesson parseLesson(const QString& id, const QByteArray& json);

}  // namespace quantlens
