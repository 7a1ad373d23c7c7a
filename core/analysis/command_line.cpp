#include "core/analysis/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/support/text.h"

namespace quantlens {
namespace {

std::string shellWord(std::string_view word) {
    constexpr std::string_view kPlainLetters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:=@";
    if (!word.empty() && word.find_first_not_of(kPlainLetters) == std::string_view::npos) {
        return std::string(word);
    }
    // Pasted as they are, control characters would steer the terminal even from inside quotes.
    const bool needsEscapes = printable(word) != word;
    std::string quoted = needsEscapes ? "$'" : "'";
    for (const char letter : word) {
        if (needsEscapes && kPlainLetters.find(letter) == std::string_view::npos) {
            quoted += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
        } else {
            quoted += letter == '\'' ? std::string_view("'\\''") : std::string_view(&letter, 1);
        }
    }
    return quoted + '\'';
}

class ShellOptions {
public:
    void add(std::string_view word) { text_ += ' ' + shellWord(word); }
    template <class Value>
    void add(std::string_view option, const Value& value) {
        add(option);
        add(fmt::to_string(value));
    }
    template <class... Words>
    void addIf(bool wanted, const Words&... words) {
        if (wanted) {
            add(words...);
        }
    }
    template <class Enum>
    void addChoice(std::string_view option, const std::optional<Enum>& choice) {
        if (choice) {
            add(option, nameOf(*choice));
        }
    }
    /// The positional arguments come first, unless one of them would be taken for an option.
    [[nodiscard]] std::string commandLine(std::string_view command, const WeightSource& weight) const {
        const std::string operands = fmt::format("{} {}", shellWord(weight.file), shellWord(weight.tensor));
        return weight.file.starts_with('-') || weight.tensor.starts_with('-')
                   ? fmt::format("quantlens {}{} -- {}", command, text_, operands)
                   : fmt::format("quantlens {} {}{}", command, operands, text_);
    }

private:
    std::string text_;
};

void addOperandOptions(ShellOptions& options, const WeightSource& weight, const ActivationSpec& activation) {
    for (const std::string& word : weight.readOptions) {
        options.add(word);
    }
    if (weight.quantizedTo != nullptr) {
        options.add("--quantize", weight.quantizedTo->name);
    }
    const ActivationSpec defaults;
    if (activation.kind == ActivationKind::Given) {
        options.add("--input", activation.path);
        options.addIf(activation.isRaw, "--input-shape", fmt::join(activation.given.shape(), "x"));
    } else {
        options.addIf(activation.kind != defaults.kind, "--activation", nameOf(activation.kind));
        options.addIf(activation.rank == 1, "--vector");
        options.addIf(activation.rank > 1, "--rows", activation.rows);
        options.addIf(activation.rank > 2, "--batch", activation.batch);
        options.addIf(activation.kind == ActivationKind::Gaussian && activation.seed != defaults.seed, "--seed",
                      activation.seed);
        options.addIf(activation.kind == ActivationKind::OneHot && activation.hotIndex != 0, "--hot-index",
                      activation.hotIndex);
    }
    options.addIf(activation.strided, "--strided");
}

void addUserKernelWords(ShellOptions& options, const UserKernel& kernel) {
    options.add("--library", kernel.library.string());
    options.add("--symbol", kernel.symbol);
    options.addIf(kernel.order != BlockOrder::Canonical, "--order", nameOf(kernel.order));
    options.addIf(kernel.timeLimit != UserKernel().timeLimit, "--time-limit",
                  std::chrono::duration<double>(kernel.timeLimit).count());
}

void addDispatchOptions(ShellOptions& options, const RunSettings& settings) {
    options.addChoice("--order", settings.order);
    options.addChoice("--storage", settings.storage);
    options.addIf(settings.precision != Precision::Exact, "--precision", nameOf(settings.precision));
    if (settings.kernel != nullptr) {
        options.add("--kernel", settings.kernel->name);
    } else {
        options.addIf(!settings.provider.empty(), "--provider", settings.provider);
    }
    std::vector<std::string_view> packs;
    for (const auto& [pack, name] : kPacks) {
        if (std::ranges::count(settings.packs, pack) > 0) {
            packs.push_back(name);
        }
    }
    options.addIf(packs.size() != kPacks.size(), "--packs",
                  packs.empty() ? "none" : fmt::format("{}", fmt::join(packs, ",")));
    options.addIf(settings.prepackWeights, "--prepack-weights");
    options.addIf(settings.strict, "--strict");
    options.addIf(settings.mode == DispatchMode::PerElement, "--mode", nameOf(DispatchMode::PerElement));
    options.addIf(settings.threads > 0, "--threads", settings.threads);
    options.addIf(!settings.faults.empty(), "--fault", idsOf(settings.faults));
}

}  // namespace

std::string matmulCommandLine(const WeightSource& weight, const ActivationSpec& activation,
                              const RunSettings& settings) {
    ShellOptions options;
    addOperandOptions(options, weight, activation);
    if (settings.userKernel) {
        addUserKernelWords(options, *settings.userKernel);
    } else {
        addDispatchOptions(options, settings);
    }
    return options.commandLine("matmul", weight);
}

std::string compareCommandLine(const WeightSource& weight, const ActivationSpec& activation,
                               const std::string& outputPath) {
    ShellOptions options;
    addOperandOptions(options, weight, activation);
    options.add("--output", outputPath);
    return options.commandLine("compare", weight);
}

}  // namespace quantlens
