#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/commands/commands.h"
#include "app/commands/model_options.h"
#include "core/format/table.h"
#include "core/io/gguf_writer.h"
#include "core/io/quantize.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// Parts of the names of matrices that llama.cpp uses outside a matmul, or that pick experts, and so keeps as floats.
constexpr std::array<std::string_view, 7> kFloatOnlyNames{"_norm.", "ffn_gate_inp.", "position_embd.", "token_types.",
                                                          "conv",   "time_mix_",     "attn_rel_b."};

struct PlannedTensor {
    GgufTensor tensor;
    /// Why it keeps its format.
    std::string note;
};

std::string reasonToKeep(const Model& model, const TensorInfo& tensor, const Format& format) {
    const auto isInName = [&](std::string_view part) { return tensor.name.find(part) != std::string::npos; };
    if (tensor.format->isPacked()) {
        return "already quantized";
    }
    if (!tensor.format->fields[0].isFloat()) {
        return "integers";
    }
    if (tensor.shape.rank() < 2) {
        return "not a matrix";
    }
    if (tensor.shape.columns() % format.blockSize != 0) {
        return fmt::format("rows are not a multiple of {}", format.blockSize);
    }
    if (model.kind() == FileKind::Gguf &&
        (std::ranges::any_of(kFloatOnlyNames, isInName) || isInName(".bias") || tensor.name.ends_with(".ssm_a"))) {
        return "llama.cpp needs floats here";
    }
    return {};
}

GgufTensor fitForGgml(Invocation& call, std::string_view name, TensorView view) {
    if (view.rank() > kGgmlRank) {
        const Shape& shape = view.shape();
        const Shape folded{matrixCount(shape), shape[shape.rank() - 2], shape.columns()};
        call.warn(fmt::format("{} is saved as {}, since ggml takes at most {} dimensions", quotedName(name),
                              folded.toString(), kGgmlRank));
        view = view.reshape(folded);
    }
    GgufTensor tensor{ggufName(name), view};
    if (tensor.name != name) {
        call.warn(fmt::format("{} is saved as '{}', since ggml cannot read its name", quotedName(name), tensor.name));
    }
    return tensor;
}

std::vector<PlannedTensor> planWholeModel(Invocation& call, const Model& model, const Format& format) {
    if (!model.problems().empty()) {
        throw Error(model.problems().front());
    }
    std::vector<PlannedTensor> plan;
    for (std::size_t index = 0; index < model.tensors().size(); ++index) {
        const TensorInfo& info = model.tensors()[index];
        if (info.unsupported || (info.problem.empty() && info.format->ggmlType < 0)) {
            const std::string cause =
                fmt::format("the tensor {} is {}, which cannot be saved as GGUF", quotedName(info.name), info.typeName);
            if (!call.has("skip-unsupported")) {
                throw Error(cause + "; leave it out with --skip-unsupported, or name one tensor to save");
            }
            call.warn(cause + ", and is left out");
            continue;
        }
        PlannedTensor planned{fitForGgml(call, info.name, model.view(TensorRef{index})),
                              reasonToKeep(model, info, format)};
        planned.tensor.format = planned.note.empty() ? &format : nullptr;
        plan.push_back(std::move(planned));
    }
    if (std::ranges::none_of(plan, &std::string::empty, &PlannedTensor::note)) {
        throw Error(
            fmt::format("{} has no dense matrix that may be quantized and whose rows are a multiple of {}'s block of "
                        "{}; name a tensor to quantize it whatever its format",
                        model.name(), format.name, format.blockSize));
    }
    return plan;
}

void reportPlan(Invocation& call, const std::vector<PlannedTensor>& plan, const OutputFile& output) {
    Json tensors = Json::array();
    std::vector<std::vector<std::string>> rows{{"NAME", "SHAPE", "FROM", "TO"}};
    for (const auto& [tensor, note] : plan) {
        const std::string from(tensor.view.format().name);
        const std::string to(note.empty() ? tensor.format->name : from);
        tensors.push_back({{"name", tensor.name}, {"from", from}, {"format", to}, {"kept", textOrNull(note)}});
        rows.push_back({tensor.name, tensor.view.shape().toString(), from, to, note});
    }
    if (call.wantsJson()) {
        call.printJson(
            {{"output", call.required("output")}, {"bytes", output.size()}, {"tensors", std::move(tensors)}});
    } else {
        call.printTable(rows, "lllll");
        call.printLine("Wrote {} bytes to {}", grouped(output.size()), printable(call.required("output")));
    }
}

}  // namespace

int quantizeCommand(Invocation& call) {
    addModelArguments(call);
    call.addArgument("TENSOR", "Save only this tensor. Otherwise dense matrices are quantized and the rest is copied.",
                     false);
    call.addOption("format,quantize", "FORMAT", "The format to quantize to.");
    call.addOption("o,output", "OUT.gguf", "Where to write the model.");
    call.addFlag("skip-unsupported", "Leave out the tensors of a type that cannot be saved.");
    call.parse();
    const Format& format = formatNamed(call.required("format"));
    checkQuantizable({format.blockSize}, format);
    const Model model = openModel(call);
    OutputFile output(call.required("output"), model.inputPaths());

    std::vector<PlannedTensor> plan;
    const std::optional<std::string> name = call.text("TENSOR");
    if (name) {
        plan.push_back({fitForGgml(call, *name, model.view(*name))});
        plan.front().tensor.format = &format;
    } else {
        plan = planWholeModel(call, model, format);
    }
    std::vector<GgufTensor> tensors(plan.size());
    std::ranges::transform(plan, tensors.begin(), &PlannedTensor::tensor);
    for (const std::string& key : writeGguf(output, tensors, name ? nullptr : &model)) {
        call.warn(fmt::format("the metadata key {} is left out, since ggml cannot read it", quotedName(key)));
    }
    output.commit();
    reportPlan(call, plan, output);
    return kExitAgrees;
}

}  // namespace quantlens
