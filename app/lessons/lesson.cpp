#include "app/lessons/lesson.h"

#include <fmt/format.h>

#include <QJsonArray>

#include <algorithm>

#include "app/lessons/lesson_json.h"
#include "app/lessons/lesson_setup.h"

namespace quantlens {
namespace {

constexpr std::array<Named<LessonExhibit>, 2> kLessonExhibits{
    {{LessonExhibit::BlockMotion, "block-motion"}, {LessonExhibit::StepCosts, "step-costs"}}};

enum class Presence : std::uint8_t { Optional, Required };

/// One object of a lesson's file, with its keys checked.
class LessonObject {
public:
    LessonObject(const QJsonValue& value, std::initializer_list<std::string_view> keys) : object_(value.toObject()) {
        if (!value.isObject()) {
            throw Error(fmt::format("expected an object in braces, with the keys {}", fmt::join(keys, ", ")));
        }
        checkLessonKeys(object_, {keys.begin(), keys.size()});
    }

    [[nodiscard]] bool has(const char* key) const { return object_.contains(key); }
    [[nodiscard]] QJsonValue at(const char* key) const { return object_[key]; }

    /// One string, or a list of them.
    [[nodiscard]] QStringList strings(const char* key, Presence presence) const {
        QStringList items;
        for (const QJsonValue item : has(key) && !at(key).isArray() ? QJsonArray{at(key)} : at(key).toArray()) {
            if (!item.isString()) {
                throw Error(fmt::format("\"{}\" takes text in quotes, or a list of such", key));
            }
            items << item.toString().trimmed();
        }
        if (presence == Presence::Required && items.join("").isEmpty()) {
            throw Error(fmt::format("\"{}\" is missing or empty", key));
        }
        return items;
    }
    /// The items of a list are paragraphs.
    [[nodiscard]] QString text(const char* key, Presence presence = Presence::Required) const {
        return strings(key, presence).join("\n\n");
    }
    [[nodiscard]] QJsonArray list(const char* key) const {
        if (at(key).toArray().isEmpty()) {
            throw Error(fmt::format("\"{}\" must be a list in square brackets, and not empty", key));
        }
        return at(key).toArray();
    }
    [[nodiscard]] QJsonObject changes(const char* key) const {
        if (has(key) && !at(key).isObject()) {
            throw Error(fmt::format("\"{}\" takes an object in braces", key));
        }
        return at(key).toObject();
    }
    [[nodiscard]] Statement statement(const char* textKey, const char* conditionsKey) const {
        Statement read{text(textKey), {}};
        for (const QString& condition : strings(conditionsKey, Presence::Required)) {
            read.conditions.push_back(Condition::parse(condition));
        }
        return read;
    }

private:
    QJsonObject object_;
};

/// Puts the part's name before any Error that reading it throws.
template <class Read>
auto readPart(const std::string& name, const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw Error(name + ": " + error.what());
    }
}

void applyChecked(LessonSetup& setup, const QJsonObject& changes) {
    setup.change(changes);
    checkFaults(setup.settings.faults, *setup.weight.format);
    if (setup.relayouts > 0 && !setup.settings.faults.empty()) {
        throw Error(R"("relayouts" and "faults" do not go together; set one of them back to 0 or [])");
    }
}

LessonStep parseLessonStep(const QJsonValue& value) {
    const LessonObject object(value, {"title", "text", "set", "beside", "predict", "choices", "claim", "check",
                                      "otherwise", "point", "show"});
    LessonStep step{.title = object.text("title"),
                    .text = object.text("text"),
                    .changes = object.changes("set"),
                    .claim = object.statement("claim", "check"),
                    .otherwise = object.text("otherwise", Presence::Optional)};
    if (object.has("beside")) {
        step.beside = object.changes("beside");
    }
    if (object.has("predict") || object.has("choices")) {
        step.question = object.text("predict");
        for (const QJsonValue choice : object.list("choices")) {
            step.choices.push_back(readPart(fmt::format("choice {}", step.choices.size() + 1), [&] {
                return LessonObject(choice, {"text", "if"}).statement("text", "if");
            }));
        }
    }
    if (object.has("point")) {
        step.panel = parseName(kPanels, object.text("point").toStdString(), "panel");
    }
    if (object.has("show")) {
        step.exhibit = parseName(kLessonExhibits, object.text("show").toStdString(), "view to show");
    }
    for (const QString& name : step.factNames()) {
        checkFactName(name);
        if (name.startsWith(kBesidePrefix) && !step.beside) {
            throw Error(fmt::format("{} needs a \"beside\" in the same step", name.toStdString()));
        }
    }
    return step;
}

}  // namespace

bool Statement::holds(const Facts& facts) const {
    return std::ranges::all_of(conditions, [&](const Condition& condition) { return condition.holds(facts); });
}

QString LessonStep::whyNot(const Facts& facts) const {
    if (!otherwise.isEmpty()) {
        return fillIn(otherwise, facts);
    }
    QStringList failures;
    for (const Condition& condition : claim.conditions) {
        if (!condition.holds(facts)) {
            failures << QString("it expects %1 %2 %3, but %1 is %4")
                            .arg(condition.left, condition.comparison, condition.right, facts[condition.left].text);
        }
    }
    return failures.join("; ") + '.';
}

QStringList LessonStep::factNames() const {
    QStringList names = factsQuotedIn(text) + factsQuotedIn(question) + factsQuotedIn(otherwise);
    const auto add = [&names](const Statement& statement) {
        names << factsQuotedIn(statement.text);
        for (const Condition& condition : statement.conditions) {
            names << condition.factNames();
        }
    };
    add(claim);
    std::ranges::for_each(choices, add);
    names.removeDuplicates();
    return names;
}

Lesson parseLesson(const QString& id, const QByteArray& json) {
    const LessonObject object(parseLessonJson(json), {"title", "summary", "steps"});
    Lesson lesson{id, object.text("title"), object.text("summary", Presence::Optional), {}};
    LessonSetup setup;
    for (const QJsonValue value : object.list("steps")) {
        readPart(fmt::format("step {}", lesson.steps.size() + 1), [&] {
            const LessonStep& step = lesson.steps.emplace_back(parseLessonStep(value));
            applyChecked(setup, step.changes);
            LessonSetup other = setup;
            readPart("\"beside\"", [&] { applyChecked(other, step.beside.value_or(QJsonObject())); });
        });
    }
    return lesson;
}

}  // namespace quantlens
