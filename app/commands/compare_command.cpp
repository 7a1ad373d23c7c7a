#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/findings.h"
#include "app/commands/model_options.h"
#include "app/commands/product_options.h"
#include "core/dispatch/matmul.h"
#include "core/io/arrays.h"

namespace quantlens {

int compareCommand(Invocation& call) {
    addTensorArguments(call);
    call.addOption("output", "Y.npy", "The other engine's output, which is only read: npy, or raw float32.");
    call.addOption("output-shape", "MxN", "The shape of a raw output (default: the shape of the product).");
    addActivationOptions(call);
    call.parse();
    const ChosenTensor weight = openWeight(call);
    const std::string path = call.required("output");
    // A default activation cannot be the one that another engine was given.
    if (!call.has("input") && !call.has("rows") && !call.has("vector")) {
        throw Error("compare needs --input, the activation that the other engine was given");
    }
    const TensorView x = makeActivation(chosenActivation(call), weight.view.shape());
    const TensorView output =
        readArray(path, chosenShape(call, "output-shape").value_or(matmulShape(x.shape(), weight.view.shape())));
    checkChosenShape(call, "output-shape", output);

    const GroundTruth truth = computeGroundTruth(x, weight.view);
    const Run run = runOfOutput(truth, output, path);
    const Diagnosis diagnosis = diagnose(truth, run.output.floats());
    weight.model.throwIfChanged();
    if (call.wantsJson()) {
        call.printJson(diagnosisAsJson(diagnosis));
    } else {
        printFact(call, "product", describeOperands(truth, weight.name));
        printDiagnosis(call, truth, run, diagnosis);
    }
    return diagnosis.verdict.agrees() ? kExitAgrees : kExitFinding;
}

}  // namespace quantlens
