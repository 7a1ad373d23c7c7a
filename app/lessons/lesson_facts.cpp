#include "app/lessons/lesson_facts.h"

#include <fmt/format.h>

#include <QRegularExpression>

#include <algorithm>

#include "app/lessons/lesson_scene.h"
#include "core/analysis/block_anatomy.h"
#include "core/support/text.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

Fact countFact(std::int64_t count) {
    return {countText(count), static_cast<double>(count)};
}
/// With no comma in it, which in a shape such as [1024, 96] would read as another dimension.
Fact extentFact(std::int64_t extent) {
    return {QString::number(extent), static_cast<double>(extent)};
}
Fact bytesFact(std::int64_t bytes) {
    return {bytesText(bytes), static_cast<double>(bytes)};
}
Fact realFact(double value, int digits) {
    return {numberText(value, digits), value};
}
Fact timeFact(double seconds) {
    return {timeText(1000 * seconds), seconds};
}
Fact wordsFact(std::string_view words) {
    return {words.empty() ? "none" : toQString(words)};
}

Fact adaptersFact(const LessonRun& r) {
    QStringList kinds;
    for (const AdapterEvent& event : r.run().trace.adapters()) {
        kinds << toQString(nameOf(event.kind));
    }
    return wordsFact(kinds.join(", ").toStdString());
}

Fact causesFact(const LessonRun& r) {
    const Diagnosis diagnosis = diagnose(r.truth(), r.run().output.floats(), r.parallelism);
    return wordsFact(diagnosis.unexplained() ? "unexplained" : idsOf(diagnosis.causes, " and "));
}

ErrorSplit splitOf(const LessonRun& r) {
    return splitError(r.truth(), r.run(), r.parallelism).value_or(ErrorSplit{0, r.run().verdict.relativeRmsError, {}});
}

Fact slotFact(const LessonRun& r, BlockOrder order) {
    return countFact(r.grid().slotOf(order, r.setup.selectedBlock()));
}

BlockAnatomy anatomyOf(const LessonRun& r) {
    return {r.truth().weight.storage(), r.setup.selectedBlock()};
}

Fact formulaFact(const LessonRun& r) {
    const WeightFormula formula = anatomyOf(r).formula(r.setup.selectedElement());
    return wordsFact(formula.symbols + " = " + formula.numbers);
}

/// Of the selected weight's item of a field, or of its scale if the format has no such field.
Fact bitsFact(const LessonRun& r, Role wanted) {
    const Format& format = *r.setup.weight.format;
    const Role role = format.has(wanted) ? wanted : Role::Scale;
    return wordsFact(
        anatomyOf(r).describe({format.indexOf(role), format.itemOf(format.field(role), r.setup.selectedElement())}));
}

struct FactKind {
    std::string_view name;
    Fact (*of)(const LessonRun& r);
};

constexpr auto kFactKinds = std::to_array<FactKind>({
    {"format", [](auto& r) { return wordsFact(r.setup.weight.format->name); }},
    {"N", [](auto& r) { return extentFact(r.grid().rows); }},
    {"K", [](auto& r) { return extentFact(r.truth().weight.columns()); }},
    {"B", [](auto& r) { return countFact(r.grid().blocksPerRow); }},
    {"S", [](auto& r) { return countFact(r.setup.weight.format->blockSize); }},
    {"M", [](auto& r) { return countFact(r.truth().rows); }},
    {"blocks", [](auto& r) { return countFact(r.grid().count()); }},
    {"staying", [](auto& r) { return countFact(r.grid().blocksThatStay()); }},
    {"moving", [](auto& r) { return countFact(r.grid().count() - r.grid().blocksThatStay()); }},
    {"block-bytes",
     [](auto& r) {
         return Fact{countText(r.setup.weight.format->blockBytes, "byte"), r.setup.weight.format->blockBytes};
     }},
    {"weight-bytes", [](auto& r) { return bytesFact(r.truth().weight.touchedBytes()); }},
    {"x-shape", [](auto& r) { return wordsFact(r.truth().x.shape().toString()); }},
    {"y-shape", [](auto& r) { return wordsFact(r.run().output.shape().toString()); }},
    {"y-rank", [](auto& r) { return countFact(r.run().output.rank()); }},
    {"kernel", [](auto& r) { return wordsFact(r.run().name); }},
    {"arithmetic", [](auto& r) { return wordsFact(nameOf(r.run().trace.arithmetic())); }},
    {"fallback", [](auto& r) { return wordsFact(r.run().trace.fallback.value_or(Fallback{}).reason); }},
    {"remedy", [](auto& r) { return wordsFact(r.run().trace.fallback.value_or(Fallback{}).remedy.advice); }},
    {"adapters", adaptersFact},
    {"adapter-bytes", [](auto& r) { return bytesFact(adapterBytesIn(r.run().trace)); }},
    {"time", [](auto& r) { return timeFact(r.run().seconds); }},
    {"cells", [](auto& r) { return countFact(r.run().verdict.cells); }},
    {"diverged", [](auto& r) { return countFact(r.run().verdict.diverged); }},
    {"error", [](auto& r) { return realFact(r.run().verdict.relativeRmsError, 2); }},
    {"adapter-error", [](auto& r) { return realFact(splitOf(r).adapter, 2); }},
    {"kernel-error", [](auto& r) { return realFact(splitOf(r).kernel, 2); }},
    {"causes", causesFact},
    {"expected", [](auto& r) { return realFact(r.truth().values[r.setup.selectedBlock().row], 6); }},
    {"obtained", [](auto& r) { return realFact(r.run().output.floats()[r.setup.selectedBlock().row], 6); }},
    {"block", [](auto& r) { return Fact{pairText(r.setup.selectedBlock().row, r.setup.selectedBlock().block)}; }},
    {"canonical-slot", [](auto& r) { return slotFact(r, BlockOrder::Canonical); }},
    {"right-slot", [](auto& r) { return slotFact(r, r.setup.rightOrder); }},
    {"element", [](auto& r) { return countFact(r.setup.selectedElement()); }},
    {"formula", formulaFact},
    {"code-bits", [](auto& r) { return bitsFact(r, Role::Code); }},
    {"scale-bits", [](auto& r) { return bitsFact(r, Role::SubScale); }},
    {"steps", [](auto& r) { return countFact(std::ssize(r.costs().everyStep) - 1); }},
    {"every-step-bytes", [](auto& r) { return bytesFact(totalCost(r.costs().everyStep).bytes); }},
    {"every-step-time", [](auto& r) { return timeFact(totalCost(r.costs().everyStep).seconds); }},
    {"once-bytes", [](auto& r) { return bytesFact(totalCost(r.costs().once).bytes); }},
    {"once-time", [](auto& r) { return timeFact(totalCost(r.costs().once).seconds); }},
});

std::string withoutBeside(const QString& name) {
    return name.mid(name.startsWith(kBesidePrefix) ? kBesidePrefix.size() : 0).toStdString();
}

const FactKind& factKindNamed(const QString& name) {
    std::array<std::string_view, kFactKinds.size()> names;
    std::ranges::transform(kFactKinds, names.begin(), &FactKind::name);
    return kFactKinds[indexOfName(names, withoutBeside(name), "fact")];
}

bool isFactName(const QString& name) {
    const std::string wanted = lowercase(withoutBeside(name));
    return std::ranges::any_of(kFactKinds, [&](const FactKind& kind) { return lowercase(kind.name) == wanted; });
}

/// Braces around anything but a name, as in a line of C, stay text.
const QRegularExpression& quotedFactPattern() {
    static const QRegularExpression pattern(R"(\{\s*([\w.-]+)\s*\})");
    return pattern;
}

std::optional<Fact> literalFact(const QString& operand) {
    if (operand.startsWith('\'')) {
        return Fact{operand.mid(1).chopped(1)};
    }
    bool isNumber = false;
    const double number = QString(operand).replace(u'−', '-').toDouble(&isNumber);
    return isNumber ? std::optional(Fact{operand, number}) : std::nullopt;
}

}  // namespace

void checkFactName(const QString& name) {
    factKindNamed(name);
}

Fact factOf(const QString& name, const LessonRun& run) {
    return factKindNamed(name).of(run);
}

QStringList factsQuotedIn(const QString& text) {
    QStringList names;
    for (const QRegularExpressionMatch& match : quotedFactPattern().globalMatch(text)) {
        names << match.captured(1);
    }
    return names;
}

QString fillIn(const QString& text, const Facts& facts) {
    QString filled = text;
    for (const QRegularExpressionMatch& match : quotedFactPattern().globalMatch(text)) {
        filled.replace(match.captured(), facts[match.captured(1)].text);
    }
    return filled;
}

Condition Condition::parse(const QString& text) {
    static const QRegularExpression pattern(
        R"(^\s*([\w.-]+)\s*(==|!=|<=|>=|<|>|\shas\s|\slacks\s)\s*('[^']*'|[\w.+−-]+)\s*$)");
    const QRegularExpressionMatch match = pattern.match(text);
    const QString right = match.captured(3);
    if (!match.hasMatch() || !(literalFact(right) || isFactName(right))) {
        throw Error(fmt::format(
            "{} is not a condition; write a fact without braces, one of == != < <= > >= has lacks, and then a number "
            "such as 1000 or 0.01, a fact, or 'words in single quotes'; several conditions go in a list",
            quotedName(text.toStdString())));
    }
    return {match.captured(1), match.captured(2).trimmed(), right};
}

QStringList Condition::factNames() const {
    return literalFact(right) ? QStringList{left} : QStringList{left, right};
}

bool Condition::holds(const Facts& facts) const {
    const Fact first = facts[left];
    const Fact second = literalFact(right).value_or(facts[right]);
    if (comparison == "has" || comparison == "lacks") {
        return first.text.contains(second.text) == (comparison == "has");
    }
    const bool numeric = first.number && second.number;
    const bool equal = numeric ? first.number == second.number : first.text == second.text;
    if (comparison == "!=") {
        return !equal;
    }
    return (equal && comparison.contains('=')) ||
           (numeric && comparison.contains('<') && first.number < second.number) ||
           (numeric && comparison.contains('>') && first.number > second.number);
}

}  // namespace quantlens
