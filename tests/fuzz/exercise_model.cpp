#include "tests/fuzz/exercise_model.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/io/readers.h"
#include "core/support/text.h"

namespace quantlens::test {
namespace {

void decodeCorners(const TensorView& view) {
    if (view.shape().elementCount() == 0) {
        return;
    }
    std::array<float, 300> buffer{};
    const std::span<float> values = std::span(buffer).first(std::min(std::ssize(buffer), view.columns()));
    view.decodeRow(0, values);
    view.decodeRow(view.rows() - 1, values, view.columns() - std::ssize(values));
}

void exerciseTensor(const Model& model, const TensorInfo& tensor) {
    if (printable(printable(tensor.name)) != printable(tensor.name)) {
        std::abort();
    }
    if (!tensor.problem.empty()) {
        return;
    }
    const TensorRef found = model.find(tensor.name);
    decodeCorners(model.view(found));
    if (matrixCount(tensor.shape) > 0) {
        decodeCorners(model.view({found.index, matrixCount(tensor.shape) - 1}));
    }
}

}  // namespace

ModelFile fuzzedFile(const char* name, const std::uint8_t* data, std::size_t size) {
    return {std::filesystem::path("absent") / name, Bytes::borrow(std::as_bytes(std::span(data, size)))};
}

void exerciseModel(const ModelFile& file) {
    Model model;
    try {
        model = Model(readAnyFile(file));
    } catch (const Error&) {
        return;
    }
    for (const TensorInfo& tensor : model.tensors()) {
        exerciseTensor(model, tensor);
    }
    const std::vector<MetadataEntry> metadata = model.metadata();
    for (std::size_t entry = 0; entry < model.contents().ggufKeys.size(); ++entry) {
        if (metadata[entry].items > 0 && model.metadataItems(entry, metadata[entry].items - 1, 2).size() != 1) {
            std::abort();
        }
        encodeGgufValue(model.files().front(), model.contents().ggufKeys[entry]);
    }
    try {
        decodeCorners(model.weight("w[1]"));
    } catch (const Error&) {
        return;
    }
}

}  // namespace quantlens::test
