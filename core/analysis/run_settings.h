#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/fault.h"
#include "core/analysis/user_kernel.h"
#include "core/dispatch/options.h"

namespace quantlens {

struct RunSettings {
    /// Prepack to this order at load, which is not timed. Unset keeps the weight's own.
    std::optional<BlockOrder> order{};
    /// Unset leaves the bytes where they are. Bytes that are in no file get a temporary one for Mapped and File.
    std::optional<StorageKind> storage{};
    Precision precision = Precision::Exact;
    /// Empty lets the dispatcher choose. "reference" asks for the reference kernel.
    std::string provider{};
    /// One exact kernel, whatever the precision and the provider say. If `order` is unset, it is the kernel's.
    const Kernel* kernel = nullptr;
    std::vector<Pack> packs = allPacks();
    bool prepackWeights = false;
    bool strict = false;
    std::optional<DispatchMode> mode{};
    int threads = 0;
    /// Replayed in place of the kernel's output, on the activation as that kernel rounds it.
    FaultSet faults{};
    /// Runs in place of the dispatcher, so that no other setting counts.
    std::optional<UserKernel> userKernel{};
};

/// `base` once for each kernel that this CPU can run on the weight, in any order and precision, and then for the
/// reference kernel.
std::vector<RunSettings> settingsForAllKernels(const TensorView& weight, const RunSettings& base = {});

/// The settings with a fallback's remedy applied.
RunSettings withRemedy(RunSettings settings, const Remedy& remedy);

/// A provider's name or "reference", as the dispatcher spells it. Empty stays empty. Throws an Error that lists them.
std::string_view checkedProviderName(std::string_view name);

/// The built-in kernel of that name, ignoring case. Throws an Error if there is none.
const Kernel& kernelNamed(std::string_view name);

}  // namespace quantlens
