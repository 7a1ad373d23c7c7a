#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/dispatch/registry.h"
#include "core/tensor/shape.h"

namespace quantlens {

enum class AdapterKind : std::uint8_t {
    Gather,
    Snapshot,
    QuantizeActivationI8,
    RoundActivationBf16,
    PrepackInputBlockMajor
};

inline constexpr std::array<Named<AdapterKind>, 5> kAdapterKinds{{
    {AdapterKind::Gather, "gather"},
    {AdapterKind::Snapshot, "snapshot"},
    {AdapterKind::QuantizeActivationI8, "quantize-activation-i8"},
    {AdapterKind::RoundActivationBf16, "round-activation-bf16"},
    {AdapterKind::PrepackInputBlockMajor, "prepack-input_block_major"},
}};

constexpr std::string_view nameOf(AdapterKind kind) {
    return nameIn(kAdapterKinds, kind);
}

struct AdapterEvent {
    AdapterKind kind = AdapterKind::Gather;
    /// What it wrote.
    std::int64_t bytes = 0;
};

/// The one change that would take a call from the reference kernel to a real one.
struct Remedy {
    enum class Kind : std::uint8_t { None, AddPack, Prepack, AnyProvider, AllowFast, UseRegistry };

    Kind kind = Kind::None;
    Pack pack = Pack::Dense;                   ///< For AddPack.
    BlockOrder order = BlockOrder::Canonical;  ///< For Prepack.
    /// In words, such as "add the canonical pack". Empty for None.
    std::string advice;
};

struct PassedOver {
    std::string kernel;
    std::string reason;
};

/// Why no registered kernel served a call.
struct Fallback {
    std::string reason;
    /// The registered kernels for the weight's format.
    std::vector<PassedOver> candidates;
    Remedy remedy;
};

/// What one call did. Filling it allocates nothing unless the call falls back.
class Trace {
public:
    /// The activation as `[rows, in]`.
    Shape activation;
    /// The key of the operands as they were given, before any adapter.
    KernelKey key;
    /// The kernel that ran. Null if there was a fallback.
    const Kernel* kernel = nullptr;
    std::optional<Fallback> fallback;
    /// Whether the fallback was the per-element loop, and not the reference kernel.
    bool perElement = false;

    /// In the order in which they ran.
    [[nodiscard]] std::span<const AdapterEvent> adapters() const { return std::span(adapters_).first(adapterCount_); }
    void record(AdapterKind kind, std::int64_t bytes) { adapters_.at(adapterCount_++) = {kind, bytes}; }

    [[nodiscard]] std::string_view kernelName() const {
        if (kernel != nullptr) {
            return kernel->name;
        }
        return perElement ? "per-element" : "reference";
    }
    [[nodiscard]] std::string_view providerName() const {
        return kernel != nullptr ? std::string_view(kernel->provider) : "reference";
    }
    [[nodiscard]] Arithmetic arithmetic() const { return kernel != nullptr ? kernel->arithmetic : Arithmetic::Float32; }

private:
    std::array<AdapterEvent, 4> adapters_{};
    std::size_t adapterCount_ = 0;
};

}  // namespace quantlens
