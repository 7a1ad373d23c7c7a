#include "core/analysis/command_line.h"

#include <fmt/format.h>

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

class ShellLine {
public:
    explicit ShellLine(std::string_view command) : text_(fmt::format("quantlens {}", command)) {}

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
    [[nodiscard]] std::string with(const WeightSource& weight, const ShellLine& options) && {
        const bool looksLikeOption = weight.file.starts_with('-') || weight.tensor.starts_with('-');
        const std::string_view optionText = std::string_view(options.text_).substr(text_.size());
        if (looksLikeOption) {
            text_ += optionText;
            add("--");
        }
        add(weight.file);
        add(weight.tensor);
        return looksLikeOption ? text_ : text_.append(optionText);
    }
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::string text_;
};

void addOperandOptions(ShellLine& line, const WeightSource& weight, const ActivationSpec& activation) {
    for (const std::string& word : weight.readOptions) {
        line.add(word);
    }
    if (weight.quantizedTo != nullptr) {
        line.add("--quantize", weight.quantizedTo->name);
    }
    const ActivationSpec defaults;
    if (activation.kind == ActivationKind::Given) {
        line.add("--input", activation.path);
    } else {
        line.addIf(activation.kind != defaults.kind, "--activation", nameOf(activation.kind));
        line.addIf(activation.rank == 1, "--vector");
        line.addIf(activation.rank > 1, "--rows", activation.rows);
        line.addIf(activation.rank > 2, "--batch", activation.batch);
        line.addIf(activation.kind == ActivationKind::Gaussian && activation.seed != defaults.seed, "--seed",
                   activation.seed);
        line.addIf(activation.kind == ActivationKind::OneHot && activation.hotIndex != 0, "--hot-index",
                   activation.hotIndex);
    }
    line.addIf(activation.strided, "--strided");
}

void addUserKernelWords(ShellLine& line, const UserKernel& kernel) {
    line.add("--library", kernel.library.string());
    line.add("--symbol", kernel.symbol);
    line.addIf(kernel.order != BlockOrder::Canonical, "--order", nameOf(kernel.order));
    line.addIf(kernel.timeLimit != UserKernel().timeLimit, "--time-limit",
               std::chrono::duration<double>(kernel.timeLimit).count());
}

void addDispatchOptions(ShellLine& line, const RunSettings& settings) {
    line.addChoice("--order", settings.order);
    line.addChoice("--storage", settings.storage);
    line.addIf(settings.precision != Precision::Exact, "--precision", nameOf(settings.precision));
    if (settings.kernel != nullptr) {
        line.add("--kernel", settings.kernel->name);
    } else {
        line.addIf(!settings.provider.empty(), "--provider", settings.provider);
    }
    std::vector<std::string_view> packs;
    for (const auto& [pack, name] : kPacks) {
        if (std::ranges::count(settings.packs, pack) > 0) {
            packs.push_back(name);
        }
    }
    line.addIf(packs.size() != kPacks.size(), "--packs",
               packs.empty() ? "none" : fmt::format("{}", fmt::join(packs, ",")));
    line.addIf(settings.prepackWeights, "--prepack-weights");
    line.addIf(settings.strict, "--strict");
    line.addIf(settings.mode == DispatchMode::PerElement, "--mode", nameOf(DispatchMode::PerElement));
    line.addIf(settings.threads > 0, "--threads", settings.threads);
    line.addIf(!settings.faults.empty(), "--fault", idsOf(settings.faults));
}

}  // namespace

std::string matmulCommandLine(const WeightSource& weight, const ActivationSpec& activation,
                              const RunSettings& settings) {
    ShellLine options("matmul");
    addOperandOptions(options, weight, activation);
    if (settings.userKernel) {
        addUserKernelWords(options, *settings.userKernel);
    } else {
        addDispatchOptions(options, settings);
    }
    return ShellLine("matmul").with(weight, options);
}

std::string compareCommandLine(const WeightSource& weight, const ActivationSpec& activation,
                               const std::string& outputPath) {
    ShellLine options("compare");
    addOperandOptions(options, weight, activation);
    options.add("--output", outputPath);
    return ShellLine("compare").with(weight, options);
}

std::string checkCommandLine(const UserKernel& kernel) {
    ShellLine line("check");
    addUserKernelWords(line, kernel);
    line.add("--format", kernel.format->name);
    return line.text();
}

}  // namespace quantlens
