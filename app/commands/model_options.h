#pragma once

#include "app/commands/invocation.h"
#include "core/io/model.h"

/// The arguments that every command on a model shares.
namespace quantlens {

/// FILE, and --raw-format, --raw-shape, --raw-order and --raw-offset for a dump of bare blocks.
void addModelArguments(Invocation& call);
Model openModel(const Invocation& call);

/// Those, TENSOR (which a model of one tensor does not need) and --quantize.
void addTensorArguments(Invocation& call);

struct ChosenTensor {
    Model model;
    /// As typed, such as "w[2]".
    std::string name;
    /// Quantized, if --quantize says so.
    TensorView view;
};

/// The tensor in its own shape.
ChosenTensor openTensor(const Invocation& call);
/// The tensor as an `[out, in]` matrix.
ChosenTensor openWeight(const Invocation& call);

}  // namespace quantlens
