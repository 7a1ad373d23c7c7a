#include "app/commands/invocation.h"

#include <algorithm>
#include <ostream>

#include "core/support/error.h"
#include "core/support/text.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

/// File and tensor names need not be UTF-8. Latin-1 carries any bytes through Qt's parser unchanged.
QString wrapBytes(std::string_view bytes) {
    return QString::fromLatin1(bytes.data(), std::ssize(bytes));
}

std::string unwrapBytes(const QString& text) {
    return text.toLatin1().toStdString();
}

}  // namespace

Invocation::Invocation(std::string_view command, std::string_view summary, std::span<const std::string> arguments,
                       std::ostream& output, std::ostream& errors)
    : command_(command), words_{"quantlens"}, output_(output), errors_(errors) {
    for (const std::string& argument : arguments) {
        words_.append(wrapBytes(argument));
    }
    parser_.setApplicationDescription(toQString(summary) + '.');
}

void Invocation::addArgument(std::string_view name, std::string_view help, bool required) {
    parser_.addPositionalArgument(toQString(name), toQString(help));
    arguments_.push_back({std::string(name), required});
}

void Invocation::addOption(std::string_view name, std::string_view valueName, std::string_view help) {
    parser_.addOption({toQString(name).split(','), toQString(help), toQString(valueName)});
}

void Invocation::addFlag(std::string_view name, std::string_view help) {
    addOption(name, {}, help);
    flags_ += toQString(name).split(',');
}

std::string Invocation::usage() const {
    std::string text = "quantlens " + command_;
    for (const auto& [name, required] : arguments_) {
        text += required ? " " + name : " [" + name + "]";
    }
    return text + " [options]";
}

void Invocation::parse() {
    addFlag("json", "Print one JSON object.");
    addFlag("h,help", "Show this help.");
    const bool parsed = parser_.parse(words_);
    if (has("help")) {
        printLine("Usage: {}\n{}", usage(), parser_.helpText().section('\n', 1).trimmed().toStdString());
        throw HelpShown();  // NOLINT(bugprone-std-exception-baseclass): no handler of errors may take it
    }
    const auto refuse = [&](const std::string& cause) {
        throw Error(fmt::format("{}\nUsage: {}; --help says more", cause, usage()));
    };
    if (!parsed) {
        refuse(unwrapBytes(parser_.errorText()));
    }
    const QStringList given = parser_.positionalArguments();
    if (given.size() > std::ssize(arguments_)) {
        refuse(fmt::format("unexpected argument {}", quotedName(unwrapBytes(given[std::ssize(arguments_)]))));
    }
    if (given.size() < std::ssize(arguments_) && arguments_[given.size()].required) {
        refuse(fmt::format("{} needs {}", command_, arguments_[given.size()].name));
    }
}

bool Invocation::has(std::string_view name) const {
    return text(name).has_value();
}

std::optional<std::string> Invocation::text(std::string_view name) const {
    const auto position = std::ranges::find(arguments_, name, &Argument::name) - arguments_.begin();
    if (position < std::ssize(arguments_)) {
        const QStringList given = parser_.positionalArguments();
        return position < given.size() ? std::optional(unwrapBytes(given[position])) : std::nullopt;
    }
    const QString option = toQString(name);
    if (!parser_.isSet(option)) {
        return std::nullopt;
    }
    return flags_.contains(option) ? std::string() : unwrapBytes(parser_.value(option));
}

std::string Invocation::required(std::string_view name) const {
    std::optional<std::string> given = text(name);
    if (!given) {
        const bool isArgument = std::ranges::count(arguments_, name, &Argument::name) > 0;
        throw Error(fmt::format("{} needs {}{}", command_, isArgument ? "" : name.size() > 1 ? "--" : "-", name));
    }
    return *std::move(given);
}

std::vector<std::string> Invocation::list(std::string_view name) const {
    std::vector<std::string> items;
    for (const QString& value : parser_.values(toQString(name))) {
        for (const QString& item : value.split(',')) {
            items.emplace_back(trimmed(unwrapBytes(item)));
        }
    }
    return items;
}

std::optional<std::int64_t> Invocation::integer(std::string_view name, std::int64_t minimum,
                                                std::int64_t maximum) const {
    const std::optional<std::string> given = text(name);
    return given ? std::optional(parseInteger(*given, minimum, maximum, fmt::format("--{}", name))) : std::nullopt;
}

void Invocation::printJson(const Json& object) {
    printVerbatim(jsonText(object));
}

void Invocation::printVerbatim(std::string_view text) {
    output_ << text;
}

void Invocation::printText(std::string_view text) {
    // Flushed, so that the rows of a long audit or benchmark reach a pipe as they are finished.
    output_ << printableLines(text) << '\n' << std::flush;
}

void Invocation::printTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
    std::vector<std::size_t> widths(alignment.size());
    for (const std::vector<std::string>& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths.at(column) = std::min(kWidestColumn, std::max(widths.at(column), printable(row[column]).size()));
        }
    }
    for (const std::vector<std::string>& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string cell = printable(row[column]);
            line += alignment[column] == 'r' ? fmt::format("{:>{}}  ", cell, widths[column])
                                             : fmt::format("{:<{}}  ", cell, widths[column]);
        }
        output_ << line.erase(line.find_last_not_of(' ') + 1) << '\n';
    }
}

void Invocation::warn(std::string_view message) {
    output_.flush();
    errors_ << "quantlens: " << printable(message) << '\n';
}

}  // namespace quantlens
