#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "core/tensor/tensor_view.h"

namespace quantlens {

enum class ActivationKind : std::uint8_t { Gaussian, Ones, OneHot, Given };

/// The kinds that are generated.
inline constexpr std::array<Named<ActivationKind>, 3> kActivationKinds{{
    {ActivationKind::Gaussian, "gaussian"},
    {ActivationKind::Ones, "ones"},
    {ActivationKind::OneHot, "one-hot"},
}};

constexpr std::string_view nameOf(ActivationKind kind) {
    return kind == ActivationKind::Given ? "given" : nameIn(kActivationKinds, kind);
}

struct ActivationSpec {
    ActivationKind kind = ActivationKind::Gaussian;
    /// Rank 1 is `[in]`, rank 2 is `[rows, in]` and rank 3 is `[batch, rows, in]`. A given array keeps its own shape.
    int rank = 2;
    std::int64_t rows = 1;
    std::int64_t batch = 2;
    std::uint64_t seed = 1;
    /// One-hot row m has its 1 at input `(hotIndex + m) mod in`.
    std::int64_t hotIndex = 0;
    /// The same values as every second element of a wider array, which no kernel takes without a `gather`.
    bool strided = false;
    /// For ActivationKind::Given: the array, and the file that it came from.
    TensorView given{};
    std::string path{};
    /// Whether that file is raw float32, which does not say its shape.
    bool isRaw = false;
};

/// An npy file, or raw float32 of `rawShape`, as `readArray` takes them.
ActivationSpec readActivation(const std::filesystem::path& path, const std::optional<Shape>& rawShape);

/// The activation for a weight of that shape. Throws an Error that gives both shapes if a given array does not fit.
TensorView makeActivation(const ActivationSpec& spec, const Shape& weight);

/// Mean 0 and variance 1. A longer span starts with the same values.
void fillGaussian(std::span<float> values, std::uint64_t seed);

}  // namespace quantlens
