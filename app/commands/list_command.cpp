#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/commands/commands.h"
#include "app/commands/model_options.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

Json listingAsJson(const Model& model, bool withMetadata) {
    Json tensors = Json::array();
    for (const TensorInfo& tensor : model.tensors()) {
        tensors.push_back({{"name", tensor.name},
                           {"format", tensor.typeName},
                           {"shape", std::vector(tensor.shape.begin(), tensor.shape.end())},
                           {"offset", tensor.offset},
                           {"bytes", tensor.bytes},
                           {"file", model.files()[tensor.file].path.string()},
                           {"problem", textOrNull(tensor.problem)}});
    }
    Json listing{{"kind", nameOf(model.kind())}, {"tensors", std::move(tensors)}, {"problems", model.problems()}};
    if (withMetadata) {
        Json& entries = listing["metadata"] = Json::array();
        for (const MetadataEntry& entry : model.metadata()) {
            entries.push_back({{"key", entry.key}, {"type", entry.type}, {"text", entry.text}, {"items", entry.items}});
        }
    }
    return listing;
}

void printMetadata(Invocation& call, const Model& model) {
    std::vector<std::vector<std::string>> rows{{"KEY", "TYPE", "ITEMS", "VALUE"}};
    for (const MetadataEntry& entry : model.metadata()) {
        rows.push_back(
            {entry.key, entry.type, entry.items > 0 ? grouped(entry.items) : "", shortened(entry.text, 160)});
    }
    call.printTable(rows, "llrl");
    call.printLine("");
}

void printTensors(Invocation& call, const Model& model) {
    const bool sharded = model.files().size() > 1;
    std::vector<std::vector<std::string>> rows{{"NAME", "FORMAT", "SHAPE", "OFFSET", "BYTES", sharded ? "FILE" : ""}};
    std::int64_t total = 0;
    for (const TensorInfo& tensor : model.tensors()) {
        const std::string file = sharded ? model.files()[tensor.file].path.filename().string() + "  " : "";
        rows.push_back({tensor.name, tensor.typeName, tensor.shape.toString(), fmt::to_string(tensor.offset),
                        grouped(tensor.bytes), file + tensor.problem});
        total += tensor.problem.empty() ? tensor.bytes : 0;
    }
    if (!model.tensors().empty()) {
        call.printTable(rows, "lllrrl");
    }
    call.printLine("{}: {}, {}, {}", printable(model.name()), nameOf(model.kind()),
                   counted(model.tensors().size(), "tensor"), counted(total, "readable byte"));
}

}  // namespace

int listCommand(Invocation& call) {
    addModelArguments(call);
    call.addFlag("metadata", "List the metadata too.");
    call.parse();
    const Model model = openModel(call);
    if (call.wantsJson()) {
        call.printJson(listingAsJson(model, call.has("metadata")));
    } else {
        if (call.has("metadata")) {
            printMetadata(call, model);
        }
        printTensors(call, model);
    }
    // What is there is listed, but a script must not take a damaged file for a whole one.
    std::vector<std::string> damage(model.problems().begin(), model.problems().end());
    const auto broken = std::ranges::find_if(model.tensors(), &TensorInfo::isDamaged);
    if (damage.empty() && broken != model.tensors().end()) {
        damage.push_back(fmt::format("the tensor {} {}", quotedName(broken->name), broken->problem));
    }
    for (const std::string& problem : damage) {
        call.warn(problem);
    }
    return damage.empty() ? kExitAgrees : kExitCannotRun;
}

}  // namespace quantlens
