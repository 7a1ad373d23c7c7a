#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/kernels/kernel.h"

namespace quantlens {

/// A set of kernels that is registered together: those for dense weights, or those for one block order.
enum class Pack : std::uint8_t { Dense, InputBlockMajor, Canonical, RowInterleaved };

inline constexpr std::array<Named<Pack>, 4> kPacks{{
    {Pack::Dense, "dense"},
    {Pack::InputBlockMajor, "input-block-major"},
    {Pack::Canonical, "canonical"},
    {Pack::RowInterleaved, "row-interleaved"},
}};

constexpr std::string_view nameOf(Pack pack) {
    return nameIn(kPacks, pack);
}

std::vector<Pack> allPacks();

/// The pack that holds the kernels for such a weight.
Pack packOf(const OperandKey& weight);

/// Kernels by key. It is an ordinary value, and an empty one sends every call to the reference kernel.
/// It refers to the kernels of the providers that it is given, which must outlive it; the built-in ones always do.
class Registry {
public:
    struct Entry {
        const Kernel* kernel;
        int priority;
    };

    Registry() = default;
    /// Those packs of every built-in provider.
    explicit Registry(std::span<const Pack> packs);
    /// Every pack of every built-in provider.
    static const Registry& standard();

    void add(const Provider& provider, Pack pack);
    void add(const Kernel& kernel, int priority = 0);

    /// The kernels under a key, best first, including those that this CPU cannot run.
    [[nodiscard]] std::span<const Entry> find(const KernelKey& key) const;
    /// In the order in which they were added.
    [[nodiscard]] const std::vector<const Kernel*>& kernels() const { return kernels_; }

private:
    struct KeyHash {
        std::size_t operator()(const KernelKey& key) const;
    };

    std::unordered_map<KernelKey, std::vector<Entry>, KeyHash> entries_;
    std::vector<const Kernel*> kernels_;
};

/// The built-in provider of that name, ignoring case. Throws an Error that lists them if there is none.
const Provider& providerNamed(std::string_view name);

}  // namespace quantlens
