#include "app/commands/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ostream>

#include "app/commands/invocation.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

struct Command {
    std::string_view name;
    std::string_view summary;
    int (*run)(Invocation&);
};

constexpr std::array kCommands{
    Command{"list", "List the tensors of a model", listCommand},
    Command{"decode", "Decode a tensor to a float32 npy file", decodeCommand},
    Command{"matmul", "Multiply a weight, and see which kernel ran and whether it agrees", matmulCommand},
    Command{"compare", "Judge and explain another engine's output", compareCommand},
    Command{"check", "Test a kernel in a shared library of your own", checkCommand},
    Command{"quantize", "Quantize a model or one tensor, and save it as GGUF", quantizeCommand},
    Command{"audit", "Check every tensor of a model: health, kernel and verdict", auditCommand},
    Command{"bench", "Time kernels in turns, against the limits of the machine", benchCommand},
    Command{"kernels", "List the kernels, and which of them this CPU can run", kernelsCommand},
    Command{"lessons", "List the lessons that --lesson opens", lessonsCommand},
};

const Command* commandNamed(std::string_view name) {
    const auto* found = std::ranges::find(kCommands, name, &Command::name);
    return found == kCommands.end() ? nullptr : found;
}

std::vector<std::string_view> commandsNear(std::string_view name) {
    std::array<std::string_view, kCommands.size()> names;
    std::ranges::transform(kCommands, names.begin(), &Command::name);
    return nearNames(name, names, 1);
}

bool asksForHelp(std::string_view word) {
    return word == "--help" || word == "-h" || word == "help";
}

void printOverview(std::ostream& output) {
    output << "QuantLens shows where a quantized weight's bytes are, which kernel read them, and why a result is "
              "wrong.\n\n"
              "Usage: quantlens [FILE] [--tensor NAME] [--lesson ID] [--screenshot OUT.png]\n"
              "                 [--size WIDTHxHEIGHT] [--theme light|dark|system] [--stay]\n"
              "       quantlens COMMAND [ARGUMENTS] [--json]\n\n"
              "The first form opens the window. Commands need no display:\n";
    for (const Command& command : kCommands) {
        output << fmt::format("  {:<10}{}\n", command.name, command.summary);
    }
    output << "\n`quantlens COMMAND --help` lists a command's options, and `quantlens --version` gives the version.\n"
              "The exit status is 0 when all agrees, 1 on a divergence or an unhealthy tensor, and 2 when the command\n"
              "could not run.\n";
}

int dispatchCommand(std::span<const std::string> arguments, std::ostream& output, std::ostream& errors) {
    if (arguments.size() == 2 && asksForHelp(arguments[0]) && commandNamed(arguments[1]) != nullptr) {
        return dispatchCommand(std::array<std::string, 2>{arguments[1], "--help"}, output, errors);
    }
    if (arguments.empty() || asksForHelp(arguments[0])) {
        printOverview(output);
        return kExitAgrees;
    }
    if (arguments[0] == "--version") {
        output << "quantlens " QUANTLENS_VERSION "\n";
        return kExitAgrees;
    }
    const Command* command = commandNamed(arguments[0]);
    if (command == nullptr) {
        const std::vector<std::string_view> near = commandsNear(arguments[0]);
        throw Error(fmt::format("{} is neither a command nor a file; {}", quotedName(arguments[0]),
                                near.empty() ? "see quantlens --help" : fmt::format("did you mean '{}'?", near[0])));
    }
    Invocation call(command->name, command->summary, arguments.subspan(1), output, errors);
    try {
        return command->run(call);
    } catch (const Invocation::HelpShown&) {
        return kExitAgrees;
    }
}

}  // namespace

bool isCommand(std::span<const std::string> arguments) {
    if (arguments.empty()) {
        return false;
    }
    const std::string& first = arguments[0];
    if (commandNamed(first) != nullptr || asksForHelp(first) || first == "--version") {
        return true;
    }
    // A bare word that is no file is a mistyped command, and a window would be a strange answer to that.
    std::error_code failure;
    return !first.starts_with('-') && first.find_first_of("./") == std::string::npos &&
           !std::filesystem::exists(first, failure);
}

int runCommand(std::span<const std::string> arguments, std::ostream& output, std::ostream& errors) {
    try {
        const int status = dispatchCommand(arguments, output, errors);
        if (!output.flush()) {
            throw Error("cannot write to standard output");
        }
        return status;
    } catch (const std::bad_alloc&) {
        errors << "quantlens: not enough memory\n";
    } catch (const std::exception& failure) {
        errors << "quantlens: " << printableLines(failure.what()) << '\n';
    }
    return kExitCannotRun;
}

}  // namespace quantlens
