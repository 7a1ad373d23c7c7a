#include "app/workspace/weight.h"

#include <fmt/format.h>

#include "core/format/encode.h"
#include "core/format/table.h"
#include "core/io/quantize.h"
#include "core/support/text.h"

namespace quantlens {

WeightSource Weight::source() const {
    WeightSource source{std::filesystem::absolute(document.model.path()).string(), name, quantizedTo};
    if (const std::optional<RawDump>& dump = document.rawDump) {
        source.readOptions = {"--raw-format", std::string(dump->format->name),
                              "--raw-shape",  fmt::format("{}", fmt::join(dump->shape, "x")),
                              "--raw-order",  std::string(nameOf(dump->order)),
                              "--raw-offset", std::to_string(dump->offset)};
    }
    return source;
}

std::string Weight::description() const {
    std::string text = fmt::format("{} [{} × {}]", view.format().name, view.rows(), view.columns());
    if (view.format().isPacked()) {
        text += fmt::format(", {} a row", counted(view.storage().grid().blocksPerRow, "block"));
    }
    return text;
}

std::string matrixName(const std::string& stack, std::int64_t matrix) {
    return fmt::format("{}[{}]", stack, matrix);
}

WeightPtr loadWeight(const Document& document, const std::string& name, const Format* quantizeTo, Progress* progress) {
    const Model& model = document.model;
    Weight weight{.document = document, .name = name, .tensor = model.find(name), .quantizedTo = quantizeTo};
    if (!weight.tensor.matrix && matrixCount(model.tensors()[weight.tensor.index].shape) > 1) {
        weight.name = matrixName(name, 0);
        weight.tensor.matrix = 0;
    }
    const Parallelism parallelism{.progress = progress};
    weight.original = model.weight(weight.name);
    weight.view = quantizeTo != nullptr ? quantize(weight.original, *quantizeTo, parallelism) : weight.original;
    weight.blocks = weight.view;
    if (!weight.view.isContiguous()) {
        const Format& format = weight.view.format();
        weight.blocks = quantize(weight.view, canEncode(format) ? format : float32Format(), parallelism);
    }
    return std::make_shared<const Weight>(std::move(weight));
}

bool loadsInPlace(const Model& model, const std::string& name) {
    const TensorInfo& info = model.tensors()[model.find(name).index];
    return !info.columnMajor && (info.file >= model.files().size() || !model.files()[info.file].bigEndian);
}

WeightPtr weightInMemory(const std::string& modelName, const std::string& name, const TensorView& view) {
    const NamedTensor tensor{name, view};
    return loadWeight({Model::inMemory(modelName, {&tensor, 1})}, name);
}

std::optional<std::string> firstWeightName(const Model& model) {
    const auto interest = [](const TensorInfo& info) {
        if (!info.problem.empty() || info.format == nullptr || info.shape.elementCount() == 0) {
            return 0;
        }
        // Embeddings come first in most files, and are looked up, not multiplied.
        const bool inLayer = info.name.find(".0.") != std::string::npos;
        return 1 + (info.format->isPacked() ? 4 : 0) + (info.shape.rank() == 2 ? 2 : 0) + (inLayer ? 1 : 0);
    };
    const auto best = std::ranges::max_element(model.tensors(), {}, interest);
    if (best == model.tensors().end() || interest(*best) == 0) {
        return std::nullopt;
    }
    return best->name;
}

}  // namespace quantlens
