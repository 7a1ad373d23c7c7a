#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/kernels/kernel_call.h"
#include "core/kernels/kernel_key.h"
#include "core/support/parallel.h"

namespace quantlens {

/// What a caller allows.
enum class Precision : std::uint8_t { Exact, Fast };

inline constexpr std::array<Named<Precision>, 2> kPrecisions{{{Precision::Exact, "exact"}, {Precision::Fast, "fast"}}};

constexpr std::string_view nameOf(Precision precision) {
    return nameIn(kPrecisions, precision);
}

/// What a kernel does, tightest first.
enum class Arithmetic : std::uint8_t {
    Float32,
    Bf16,  ///< Both operands are rounded to bf16, and summed in float32.
    Int8,  ///< The activation is rounded to 8-bit integers, a block at a time.
};

inline constexpr std::array<Named<Arithmetic>, 3> kArithmetics{
    {{Arithmetic::Float32, "float32"}, {Arithmetic::Bf16, "bf16"}, {Arithmetic::Int8, "int8"}}};

constexpr std::string_view nameOf(Arithmetic arithmetic) {
    return nameIn(kArithmetics, arithmetic);
}

struct Kernel {
    /// Such as "avx2/Q4_K/input-block-major", or "avx2/Q4_K/input-block-major/int8" for one that rounds.
    std::string name;
    std::string provider;
    KernelKey key;
    Arithmetic arithmetic = Arithmetic::Float32;
    /// The CPU features that it needs, in words, and whether this CPU has them.
    std::string features;
    bool available = true;
    /// It is not chosen for fewer activation rows than this, unless its provider is asked for by name.
    std::int64_t minRows = 1;
    KernelFunction function = nullptr;
    /// The most multiplications in one rectangle: few enough that cancelling is prompt.
    std::int64_t taskSize = std::int64_t{1} << 25;
    /// Null if its arithmetic limit is not known.
    PeakLoop peak = nullptr;
    /// Unset if it takes float32.
    ActivationRounding rounding;
    /// Set instead of `function` by another library's kernel, which rounds and runs threads by itself.
    std::function<void(const TensorView& weight, const KernelCall& call, int threads)> external;
    /// Set by such a kernel if it refuses some weights.
    std::function<bool(std::int64_t out, std::int64_t in)> takesShape;

    [[nodiscard]] bool takes(std::int64_t out, std::int64_t in) const { return !takesShape || takesShape(out, in); }
    [[nodiscard]] Precision precision() const {
        return arithmetic == Arithmetic::Float32 ? Precision::Exact : Precision::Fast;
    }
    [[nodiscard]] const Format& format() const { return *key.weight.format; }
    [[nodiscard]] BlockOrder order() const { return key.weight.order(); }
};

struct Provider {
    std::string name;
    /// Higher wins. One below zero is used only when it is asked for by name.
    int priority = 0;
    bool available = true;
    /// Null if it has none.
    MemoryLoop readMemory = nullptr;
    /// Under one key, the later of two that a call allows wins.
    std::vector<Kernel> kernels;

    /// Adds a kernel like `model` for each order that the format can be in, or for `only` that one, named and keyed
    /// accordingly.
    void offer(const Format& format, const Kernel& model, std::optional<BlockOrder> only = std::nullopt);
};

/// Every provider that was built in, whether or not this CPU can run it.
std::span<const Provider> allProviders();

/// Cuts the call into rectangles and runs them in parallel. `call.x` is already rounded as the kernel wants.
void runKernel(const Kernel& kernel, const KernelCall& call, Parallelism parallelism = {});

}  // namespace quantlens
