#include "app/commands/model_options.h"

#include "core/format/table.h"
#include "core/io/arrays.h"
#include "core/io/header_limits.h"
#include "core/io/quantize.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

template <class GetView>
ChosenTensor chooseTensor(const Invocation& call, const GetView& getView) {
    const std::optional<std::string> formatName = call.text("quantize");
    const Format* format = formatName ? &formatNamed(*formatName) : nullptr;
    ChosenTensor chosen{openModel(call)};
    const std::span<const TensorInfo> tensors = chosen.model.tensors();
    if (const std::optional<std::string> name = call.text("TENSOR")) {
        chosen.name = *name;
    } else if (!chosen.model.problems().empty()) {
        throw Error(chosen.model.problems().front());
    } else if (tensors.size() != 1) {
        throw Error(fmt::format("{} holds {}, so this needs TENSOR, one of the names that `quantlens list` prints",
                                chosen.model.name(), counted(tensors.size(), "tensor")));
    } else {
        chosen.name = tensors.front().name;
    }
    chosen.view = getView(chosen.model, chosen.name);
    if (format != nullptr) {
        chosen.view = quantize(chosen.view, *format);
    }
    return chosen;
}

}  // namespace

void addModelArguments(Invocation& call) {
    call.addArgument("FILE", "A GGUF, safetensors or npy file, any shard of one, or a raw dump.");
    call.addOption("raw-format", "FORMAT", "Read FILE as bare blocks of this format.");
    call.addOption("raw-shape", "OUTxIN", "The shape of the raw dump.");
    call.addOption("raw-order", "ORDER", "The block order of the raw dump (default: canonical).");
    call.addOption("raw-offset", "BYTES", "Where the blocks of the raw dump start (default: 0).");
}

Model openModel(const Invocation& call) {
    const std::filesystem::path path = call.required("FILE");
    if (!call.has("raw-format") && !call.has("raw-shape") && !call.has("raw-order") && !call.has("raw-offset")) {
        return Model::open(path);
    }
    return Model::fromRawDump(path, {&formatNamed(call.required("raw-format")), parseShape(call.required("raw-shape")),
                                     call.choice("raw-order", kBlockOrders).value_or(BlockOrder::Canonical),
                                     call.integer("raw-offset", 0, kMaxOffset).value_or(0)});
}

void addTensorArguments(Invocation& call) {
    addModelArguments(call);
    call.addArgument("TENSOR", "A name, or name[i] for one matrix of a stack. A file of one tensor needs none.", false);
    call.addOption("quantize", "FORMAT", "Quantize the tensor to this format first.");
}

ChosenTensor openTensor(const Invocation& call) {
    return chooseTensor(call, [](const Model& model, std::string_view name) { return model.view(name); });
}

ChosenTensor openWeight(const Invocation& call) {
    return chooseTensor(call, [](const Model& model, std::string_view name) { return model.weight(name); });
}

}  // namespace quantlens
