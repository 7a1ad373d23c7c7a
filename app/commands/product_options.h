#pragma once

#include "app/commands/invocation.h"
#include "core/analysis/activation.h"
#include "core/analysis/run.h"

/// The options that the commands which multiply share.
namespace quantlens {

/// The shape that an option such as "input-shape" gives, if any.
std::optional<Shape> chosenShape(const Invocation& call, std::string_view option);
/// Throws an Error if that option contradicts the shape in an npy file, which it cannot change.
void checkChosenShape(const Invocation& call, std::string_view option, const TensorView& array);

/// --input and its shape, or the options that generate an activation.
void addActivationOptions(Invocation& call);
ActivationSpec chosenActivation(const Invocation& call);

/// --order, --storage, --precision, --provider, --threads, --packs, --prepack-weights, --strict and --mode.
void addDispatchOptions(Invocation& call);
RunSettings chosenDispatchSettings(const Invocation& call);

/// A value of --provider, as the dispatcher takes it: "best", its own choice, is empty.
std::string parseProvider(std::string_view text);

/// --library, --symbol and --time-limit. The command declares --order.
void addUserKernelOptions(Invocation& call);
UserKernel chosenUserKernel(const Invocation& call, const Format& format);

/// Throws an Error if any of `others` was given, since `reason` leaves it without effect.
void refuseOptions(const Invocation& call, std::initializer_list<std::string_view> others, std::string_view reason);

}  // namespace quantlens
