#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/dispatch/registry.h"
#include "core/dispatch/trace.h"

namespace quantlens {

enum class DispatchMode : std::uint8_t { Registry, PerElement };

inline constexpr std::array<Named<DispatchMode>, 2> kDispatchModes{
    {{DispatchMode::Registry, "registry"}, {DispatchMode::PerElement, "per-element"}}};

constexpr std::string_view nameOf(DispatchMode mode) {
    return nameIn(kDispatchModes, mode);
}

struct MatmulOptions {
    /// Null means `Registry::standard()`.
    const Registry* registry = nullptr;
    Precision precision = Precision::Exact;
    /// If not empty, only this provider's kernels may serve the call. "reference" allows none.
    std::string_view provider{};
    /// If set, only this kernel may serve the call, whatever the precision and the provider say.
    const Kernel* kernel = nullptr;
    /// Zero means OpenMP's default.
    int threads = 0;
    /// Relayout a weight to input-block-major order in every call, where a kernel takes that order.
    bool prepackWeights = false;
    /// Throw an Error instead of falling back to the reference kernel.
    bool strict = false;
    /// Unset means Registry, unless the environment has QUANTLENS_DISPATCH_REGISTRY=false.
    std::optional<DispatchMode> mode{};
    /// Overwritten by each call.
    Trace* trace = nullptr;
    Progress* progress = nullptr;

    [[nodiscard]] const Registry& registryInUse() const {
        return registry != nullptr ? *registry : Registry::standard();
    }
    [[nodiscard]] Parallelism parallelism() const { return {threads, progress}; }
};

}  // namespace quantlens
