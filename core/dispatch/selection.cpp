#include "core/dispatch/selection.h"

#include <fmt/format.h>

#include "core/dispatch/bridge.h"

namespace quantlens {
namespace {

enum class Objection : std::uint8_t { None, OtherKernel, OtherProvider, NotAskedFor, Cpu, Rounds, TooFewRows };

Objection objectionTo(const Registry::Entry& entry, std::int64_t rows, const MatmulOptions& options) {
    const Kernel& kernel = *entry.kernel;
    if (options.kernel != nullptr && options.kernel != &kernel) {
        return Objection::OtherKernel;
    }
    const bool byProvider = options.kernel == nullptr && !options.provider.empty();
    if (byProvider && options.provider != kernel.provider) {
        return Objection::OtherProvider;
    }
    if (!kernel.available) {
        return Objection::Cpu;
    }
    if (options.kernel != nullptr) {
        return Objection::None;
    }
    if (!byProvider && entry.priority < 0) {
        return Objection::NotAskedFor;
    }
    if (kernel.precision() > options.precision) {
        return Objection::Rounds;
    }
    // An empty batch is no reason to fall back.
    return !byProvider && std::max<std::int64_t>(rows, 1) < kernel.minRows ? Objection::TooFewRows : Objection::None;
}

std::string inWords(Objection objection, const Kernel& kernel, const MatmulOptions& options) {
    switch (objection) {
        case Objection::OtherKernel:
            return fmt::format("{} was asked for", options.kernel->name);
        case Objection::OtherProvider:
            return fmt::format("the provider {} was asked for", options.provider);
        case Objection::NotAskedFor:
            return "its provider is used only when asked for by name";
        case Objection::Cpu:
            return fmt::format("this CPU lacks {}", kernel.features);
        case Objection::Rounds:
            return fmt::format("it rounds to {}, and the precision is exact", nameOf(kernel.arithmetic));
        case Objection::TooFewRows:
            return fmt::format("it is for {} rows or more", kernel.minRows);
        case Objection::None:
            break;
    }
    return {};
}

/// Why the best candidate under the weight's own key was passed over, or that there is none.
std::string whyNoKernel(const TensorView& weight, std::int64_t rows, const MatmulOptions& options) {
    const KernelKey key = KernelKey::matmul(weight.format(), weight.order());
    if (!hasKernels(weight.format())) {
        return fmt::format("there are no kernels for {} weights", weight.format().name);
    }
    if (options.provider == "reference") {
        return "the reference kernel was asked for";
    }
    const std::span<const Registry::Entry> entries = options.registryInUse().find(key);
    if (entries.empty()) {
        return fmt::format("no kernel is registered for {} weights: the {} pack is missing", key.weight.toString(),
                           nameOf(packOf(key.weight)));
    }
    // A kernel that the precision allows came nearer to serving than one that it does not.
    for (const Precision allowed : {options.precision, Precision::Fast}) {
        for (const Registry::Entry& entry : entries) {
            const Objection objection = objectionTo(entry, rows, options);
            if (entry.kernel->precision() <= allowed && objection != Objection::OtherKernel &&
                objection != Objection::OtherProvider) {
                return fmt::format("{} was passed over: {}", entry.kernel->name,
                                   inWords(objection, *entry.kernel, options));
            }
        }
    }
    return fmt::format("{} has no kernel for {} weights",
                       options.kernel != nullptr ? options.kernel->name : options.provider, key.weight.toString());
}

Remedy findRemedy(const Format& format, BlockOrder order, std::int64_t rows, const MatmulOptions& options) {
    const auto wouldServe = [&](auto change) {
        MatmulOptions changed = options;
        change(changed);
        return selectKernel(format, order, rows, changed) != nullptr;
    };
    if (wouldServe([](MatmulOptions& changed) { changed.precision = Precision::Fast; })) {
        return {.kind = Remedy::Kind::AllowFast, .advice = "allow fast precision"};
    }
    if (wouldServe([](MatmulOptions& changed) {
            changed.provider = {};
            changed.kernel = nullptr;
        })) {
        return {.kind = Remedy::Kind::AnyProvider, .advice = "let the dispatcher choose the provider"};
    }
    if (const std::optional<BlockOrder> other = fastestOrder(format, rows, options)) {
        return {.kind = Remedy::Kind::Prepack,
                .order = *other,
                .advice = fmt::format("prepack the weight to {} order at load", nameOf(*other))};
    }
    if (wouldServe([](MatmulOptions& changed) { changed.registry = nullptr; })) {
        const Pack pack = packOf(OperandKey::of(format, order));
        return {.kind = Remedy::Kind::AddPack, .pack = pack, .advice = fmt::format("add the {} pack", nameOf(pack))};
    }
    return {};
}

}  // namespace

const Kernel* selectKernel(const Format& format, BlockOrder order, std::int64_t rows, const MatmulOptions& options) {
    for (const Registry::Entry& entry : options.registryInUse().find(KernelKey::matmul(format, order))) {
        if (objectionTo(entry, rows, options) == Objection::None) {
            return entry.kernel;
        }
    }
    return nullptr;
}

std::optional<BlockOrder> fastestOrder(const Format& format, std::int64_t rows, const MatmulOptions& options) {
    for (const BlockOrder order : {BlockOrder::RowInterleaved, BlockOrder::Canonical, BlockOrder::InputBlockMajor}) {
        if (format.isPacked() && selectKernel(format, order, rows, options) != nullptr) {
            return order;
        }
    }
    return std::nullopt;
}

Fallback explainFallback(const TensorView& weight, std::int64_t rows, const MatmulOptions& options) {
    const std::string_view obstacle = obstacleToAddressing(weight);
    Fallback fallback;
    if (obstacle.empty()) {
        fallback.reason = whyNoKernel(weight, rows, options);
        fallback.remedy = findRemedy(weight.format(), weight.order(), rows, options);
    } else {
        fallback.reason = obstacle;
    }
    for (const auto& [order, name] : ordersOf(weight.format())) {
        for (const Registry::Entry& entry : options.registryInUse().find(KernelKey::matmul(weight.format(), order))) {
            std::string reason = inWords(objectionTo(entry, rows, options), *entry.kernel, options);
            if (order != weight.order()) {
                reason = fmt::format("it reads {} order, and the weight is {}", name, nameOf(weight.order()));
            }
            fallback.candidates.push_back({entry.kernel->name, reason.empty() ? std::string(obstacle) : reason});
        }
    }
    return fallback;
}

}  // namespace quantlens
