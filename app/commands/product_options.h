#pragma once

#include "app/commands/invocation.h"
#include "core/analysis/activation.h"
#include "core/analysis/run.h"

/// The options that the commands which multiply share.
namespace quantlens {

/// --input and its shape, or the options that generate an activation.
void addActivationOptions(Invocation& call);
ActivationSpec chosenActivation(const Invocation& call);

/// --order, --storage, --precision, --provider, --threads, --packs, --prepack-weights, --strict and --mode.
void addDispatchOptions(Invocation& call);
RunSettings chosenDispatchSettings(const Invocation& call);

/// --library, --symbol and --time-limit. The command declares --order.
void addUserKernelOptions(Invocation& call);
UserKernel chosenUserKernel(const Invocation& call, const Format& format);

/// Throws an Error if any of `others` was given, since `reason` leaves it without effect.
void refuseOptions(const Invocation& call, std::initializer_list<std::string_view> others, std::string_view reason);

}  // namespace quantlens
