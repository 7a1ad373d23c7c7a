#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/analysis/command_line.h"
#include "core/io/model.h"

namespace quantlens {

/// A model, with what it takes to open it again.
struct Document {
    Model model;
    std::optional<RawDump> rawDump{};
};

/// One matrix of a model, as runs multiply it.
struct Weight {
    Document document;
    /// As the command line takes it, such as "w" or "w[2]".
    std::string name;
    TensorRef tensor;
    /// The format that it was quantized to on the spot, if any.
    const Format* quantizedTo = nullptr;
    /// `[out, in]` as the model has it, and after that quantization.
    TensorView original;
    TensorView view;
    /// The same values with one storage row for each output, as the grids and the inspector need them. It is `view`
    /// unless the file holds the matrix column by column.
    TensorView blocks;

    [[nodiscard]] bool isOf(const Model& model) const { return &document.model.contents() == &model.contents(); }
    [[nodiscard]] BlockGrid grid() const { return blocks.storage().grid(); }
    [[nodiscard]] bool hasChanged() const { return document.model.hasChanged(); }
    [[nodiscard]] bool isInFile() const { return !document.model.path().empty(); }
    [[nodiscard]] WeightSource source() const;
    /// Such as "Q4_K [768 × 3072], 12 blocks a row".
    [[nodiscard]] std::string description() const;
};

using WeightPtr = std::shared_ptr<const Weight>;

/// Such as "w[2]".
std::string matrixName(const std::string& stack, std::int64_t matrix);

/// The first matrix of a stack stands for a name without an index. Throws an Error that names the cause.
WeightPtr loadWeight(const Document& document, const std::string& name, const Format* quantizeTo = nullptr,
                     Progress* progress = nullptr);

/// Whether `loadWeight` copies nothing for this tensor, unless it is asked to quantize.
bool loadsInPlace(const Model& model, const std::string& name);

/// A weight that is in no file.
WeightPtr weightInMemory(const std::string& modelName, const std::string& name, const TensorView& view);

/// The tensor that is most worth showing first. Empty if none can be read.
std::optional<std::string> firstWeightName(const Model& model);

}  // namespace quantlens
