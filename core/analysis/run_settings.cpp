#include "core/analysis/run_settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/support/text.h"

namespace quantlens {

std::vector<RunSettings> settingsForAllKernels(const TensorView& weight, const RunSettings& base) {
    RunSettings plain{
        .storage = base.storage, .mode = DispatchMode::Registry, .threads = base.threads, .faults = base.faults};
    std::vector<RunSettings> all;
    for (const Kernel* kernel : Registry::standard().kernels()) {
        if (kernel->available && &kernel->format() == &weight.format() &&
            kernel->takes(weight.rows(), weight.columns())) {
            RunSettings& settings = all.emplace_back(plain);
            settings.order = kernel->order();
            settings.precision = kernel->precision();
            settings.kernel = kernel;
        }
    }
    plain.provider = "reference";
    all.push_back(std::move(plain));
    return all;
}

RunSettings withRemedy(RunSettings settings, const Remedy& remedy) {
    switch (remedy.kind) {
        case Remedy::Kind::AddPack:
            settings.packs.push_back(remedy.pack);
            std::ranges::sort(settings.packs);
            break;
        case Remedy::Kind::Prepack:
            settings.order = remedy.order;
            break;
        case Remedy::Kind::AnyProvider:
            if (settings.kernel != nullptr && !settings.order && !settings.prepackWeights) {
                settings.order = settings.kernel->order();
            }
            settings.provider.clear();
            settings.kernel = nullptr;
            break;
        case Remedy::Kind::AllowFast:
            settings.precision = Precision::Fast;
            break;
        case Remedy::Kind::UseRegistry:
            settings.mode = DispatchMode::Registry;
            break;
        case Remedy::Kind::None:
            break;
    }
    return settings;
}

std::string_view checkedProviderName(std::string_view name) {
    if (name.empty()) {
        return name;
    }
    std::vector<std::string_view> names;
    for (const Provider& provider : allProviders()) {
        names.emplace_back(provider.name);
    }
    names.emplace_back("reference");
    const auto found = std::ranges::find(names, lowercase(name));
    if (found == names.end()) {
        // Not "unknown": neon is a provider too, but only in a build for Arm.
        throw Error(fmt::format("this build has no provider {} for this kind of CPU; choose from {}", quotedName(name),
                                fmt::join(names, ", ")));
    }
    return *found;
}

const Kernel& kernelNamed(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Kernel* kernel : Registry::standard().kernels()) {
        if (lowercase(kernel->name) == lowercase(name)) {
            return *kernel;
        }
        names.emplace_back(kernel->name);
    }
    const std::vector<std::string_view> near = nearNames(name, names);
    throw Error(fmt::format(
        "there is no kernel {}; {}", quotedName(name),
        near.empty() ? "`quantlens kernels` lists them" : fmt::format("did you mean {}?", fmt::join(near, ", "))));
}

}  // namespace quantlens
