#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/model_options.h"
#include "core/io/arrays.h"

namespace quantlens {

int decodeCommand(Invocation& call) {
    addTensorArguments(call);
    call.addOption("o,output", "W.npy", "Where to write the values: float32, outermost dimension first.");
    call.parse();
    const ChosenTensor tensor = openTensor(call);
    const std::string path = call.required("output");
    OutputFile output(path, tensor.model.inputPaths());
    writeNpy(output, tensor.view);
    output.commit();

    const Shape& shape = tensor.view.shape();
    if (call.wantsJson()) {
        call.printJson({{"name", tensor.name},
                        {"format", tensor.view.format().name},
                        {"shape", std::vector(shape.begin(), shape.end())},
                        {"output", path}});
    }
    return kExitAgrees;
}

}  // namespace quantlens
