#include "core/dispatch/registry.h"

#include <algorithm>

namespace quantlens {

std::vector<Pack> allPacks() {
    std::vector<Pack> packs(kPacks.size());
    std::ranges::transform(kPacks, packs.begin(), &Named<Pack>::value);
    return packs;
}

Pack packOf(const OperandKey& weight) {
    if (!weight.format->isPacked()) {
        return Pack::Dense;
    }
    return parseName(kPacks, nameOf(weight.order()), "pack");
}

Registry::Registry(std::span<const Pack> packs) {
    for (const Provider& provider : allProviders()) {
        for (const Pack pack : packs) {
            add(provider, pack);
        }
    }
}

const Registry& Registry::standard() {
    static const Registry registry(allPacks());
    return registry;
}

void Registry::add(const Provider& provider, Pack pack) {
    for (const Kernel& kernel : provider.kernels) {
        if (packOf(kernel.key.weight) == pack) {
            add(kernel, provider.priority);
        }
    }
}

void Registry::add(const Kernel& kernel, int priority) {
    std::vector<Entry>& entries = entries_[kernel.key];
    if (std::ranges::find(entries, &kernel, &Entry::kernel) == entries.end()) {
        entries.insert(std::ranges::find_if(entries, [&](const Entry& other) { return other.priority <= priority; }),
                       {&kernel, priority});
        kernels_.push_back(&kernel);
    }
}

std::span<const Registry::Entry> Registry::find(const KernelKey& key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? std::span<const Entry>() : found->second;
}

std::size_t Registry::KeyHash::operator()(const KernelKey& key) const {
    return std::hash<const Format*>()(key.weight.format) + static_cast<std::size_t>(key.weight.layout);
}

const Provider& providerNamed(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Provider& provider : allProviders()) {
        names.emplace_back(provider.name);
    }
    return allProviders()[indexOfName(names, name, "provider")];
}

}  // namespace quantlens
