#pragma once

#include <QMap>
#include <QStringList>

#include <optional>

namespace quantlens {

struct LessonRun;

/// Something that was computed, which a lesson may quote or check.
struct Fact {
    QString text;
    std::optional<double> number{};
};

using Facts = QMap<QString, Fact>;

/// A fact with this before its name is about the run that is shown beside the step's own.
inline constexpr QLatin1String kBesidePrefix("beside.");

/// Throws an Error if there is no such fact.
void checkFactName(const QString& name);
/// Some facts cost a diagnosis, so this belongs off the UI thread.
Fact factOf(const QString& name, const LessonRun& run);

/// The names in braces, as in "{diverged} cells".
QStringList factsQuotedIn(const QString& text);
QString fillIn(const QString& text, const Facts& facts);

/// Such as "diverged > 0", "obtained != expected" or "adapters has 'gather'".
struct Condition {
    QString left;
    QString comparison;
    QString right;

    /// Throws an Error that says what a condition looks like.
    static Condition parse(const QString& text);
    [[nodiscard]] QStringList factNames() const;
    [[nodiscard]] bool holds(const Facts& facts) const;
};

}  // namespace quantlens
