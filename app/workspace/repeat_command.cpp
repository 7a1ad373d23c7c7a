#include "app/workspace/repeat_command.h"

#include <fmt/format.h>

#include <QCryptographicHash>

#include <functional>

#include "core/io/arrays.h"
#include "core/io/gguf_writer.h"

namespace quantlens {
namespace {

constexpr const char* kSavedWeightName = "weight";

using PathRewriter = std::function<std::string(const std::string&)>;
enum class Operand : std::uint8_t { Weight, Activation, Output };
/// Gives a file name to an operand that has none.
using OperandNamer = std::function<std::string(const TensorView& values, Operand operand)>;

std::string commandWith(const RunRecord& record, const PathRewriter& rewrite, const OperandNamer& nameOperand) {
    const Weight& weight = *record.weight;
    WeightSource source =
        weight.isInFile() ? weight.source() : WeightSource{nameOperand(weight.view, Operand::Weight), kSavedWeightName};
    source.file = rewrite(source.file);
    ActivationSpec activation = record.activation;
    if (activation.kind == ActivationKind::Given) {
        activation.path =
            rewrite(activation.path.empty() ? nameOperand(activation.given, Operand::Activation) : activation.path);
    }
    if (record.run.source == RunSource::Foreign) {
        const std::string& output = record.outputPath;
        return compareCommandLine(source, activation,
                                  rewrite(output.empty() ? nameOperand(record.run.output, Operand::Output) : output));
    }
    RunSettings settings = record.run.settings;
    if (settings.userKernel) {
        settings.userKernel->library = rewrite(settings.userKernel->library.string());
    } else if (!weight.isInFile() && record.run.order != BlockOrder::Canonical) {
        // The saved copy is canonical, whatever the order in memory was.
        settings.order = record.run.order;
    }
    return matmulCommandLine(source, activation, settings);
}

/// Named by its content, so that a command that was copied earlier keeps working.
std::string saveOperand(const std::filesystem::path& folder, const TensorView& operand, Operand kind) {
    const bool isWeight = kind == Operand::Weight;
    const std::vector<float> values = operand.decode();
    QCryptographicHash hash(QCryptographicHash::Sha1);
    hash.addData(QByteArrayView(std::as_bytes(std::span(values))));
    const std::filesystem::path path =
        folder / fmt::format("{}-{}-{}.{}", operand.format().name, fmt::join(operand.shape(), "x"),
                             hash.result().toHex().left(8).toStdString(), isWeight ? "gguf" : "npy");
    std::error_code reportedByTheWrite;
    std::filesystem::create_directories(folder, reportedByTheWrite);
    if (!std::filesystem::exists(path, reportedByTheWrite)) {
        OutputFile file(path);
        if (isWeight) {
            writeGguf(file, std::array{GgufTensor{kSavedWeightName, operand}});
        } else {
            writeNpy(file, operand);
        }
        file.commit();
    }
    return path.string();
}

}  // namespace

std::string repeatCommand(const RunRecord& record, const std::filesystem::path& cacheFolder) {
    return commandWith(record, [](const std::string& path) { return path; }, std::bind_front(saveOperand, cacheFolder));
}

std::string publicRepeatCommand(const RunRecord& record) {
    return commandWith(
        record, [](const std::string& path) { return std::filesystem::path(path).filename().string(); },
        [](const TensorView&, Operand kind) {
            return std::array{"weight.gguf", "x.npy", "y.npy"}[static_cast<int>(kind)];
        });
}

}  // namespace quantlens
