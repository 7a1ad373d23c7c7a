#pragma once

#include <fmt/format.h>

#include <QCommandLineParser>

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/support/json_text.h"
#include "core/support/names.h"

namespace quantlens {

/// One very long name should not push every other row's columns off the screen.
inline constexpr std::size_t kWidestColumn = 72;

/// One run of one command: its arguments and where it prints. A command declares its arguments and options, calls
/// `parse`, and then reads them by their names, without dashes. Bad input throws an Error.
class Invocation {
public:
    /// Thrown by `parse` once it has printed the help.
    struct HelpShown {};

    Invocation(std::string_view command, std::string_view summary, std::span<const std::string> arguments,
               std::ostream& output, std::ostream& errors);

    /// A positional argument, such as "FILE". Optional ones come last.
    void addArgument(std::string_view name, std::string_view help, bool required = true);
    /// `name` may be a short and a long name, as in "o,output". Either reads it.
    void addOption(std::string_view name, std::string_view valueName, std::string_view help);
    void addFlag(std::string_view name, std::string_view help);
    /// Every command has --json and --help already.
    void parse();

    [[nodiscard]] bool has(std::string_view name) const;
    /// An argument or an option, byte for byte.
    [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
    [[nodiscard]] std::string required(std::string_view name) const;
    /// An option's comma-separated items, from every time that it is given.
    [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
    [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name, std::int64_t minimum,
                                                      std::int64_t maximum) const;
    template <class Enum, std::size_t Count>
    [[nodiscard]] std::optional<Enum> choice(std::string_view name, const std::array<Named<Enum>, Count>& table) const {
        const std::optional<std::string> given = text(name);
        return given ? std::optional(parseName(table, *given, name)) : std::nullopt;
    }

    [[nodiscard]] bool wantsJson() const { return has("json"); }
    /// Invalid UTF-8 is replaced, and a number that is not finite prints as null.
    void printJson(const Json& object);
    /// Text that is already safe for a terminal, as it is.
    void printVerbatim(std::string_view text);
    /// Adds the line feed. Control characters other than line feeds are escaped; pass names through `printable` too.
    template <class... Values>
    void printLine(fmt::format_string<Values...> pattern, Values&&... values) {
        printText(fmt::format(pattern, std::forward<Values>(values)...));
    }
    /// Aligned columns, with every cell made printable. `alignment` has an 'l' or an 'r' for each column.
    void printTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);
    /// A line on standard error.
    void warn(std::string_view message);

private:
    struct Argument {
        std::string name;
        bool required;
    };

    void printText(std::string_view text);
    [[nodiscard]] std::string usage() const;

    std::string command_;
    QStringList words_;
    QStringList flags_;
    QCommandLineParser parser_;
    std::vector<Argument> arguments_;
    std::ostream& output_;
    std::ostream& errors_;
};

}  // namespace quantlens
