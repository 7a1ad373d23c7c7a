#include "core/analysis/activation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "core/analysis/ground_truth.h"
#include "core/dispatch/matmul.h"
#include "core/format/table.h"
#include "core/io/arrays.h"

namespace quantlens {
namespace {

Shape generatedShape(const ActivationSpec& spec, std::int64_t in) {
    if (spec.rank < 1 || spec.rank > 3 || spec.rows < 1 || spec.batch < 1) {
        throw Error("an activation has 1, 2 or 3 dimensions, and at least one row");
    }
    if (spec.rank == 1) {
        return {in};
    }
    return spec.rank == 2 ? Shape{spec.rows, in} : Shape{spec.batch, spec.rows, in};
}

TensorView generatedActivation(const ActivationSpec& spec, const Shape& weight) {
    const std::int64_t in = weight.columns();
    const Shape shape = generatedShape(spec, in);
    throwIfTooManyCells(shape.rows(), weight.rows());
    const HeapBytes memory = Bytes::allocate(float32Format().bytesFor(shape.elementCount()));
    const std::span<float> values = memory.as<float>();
    if (spec.kind == ActivationKind::Gaussian) {
        fillGaussian(values, spec.seed);
    } else {
        std::ranges::fill(values, spec.kind == ActivationKind::Ones ? 1.0F : 0.0F);
    }
    if (spec.kind == ActivationKind::OneHot) {
        if (spec.hotIndex < 0 || spec.hotIndex >= in) {
            throw Error(fmt::format("the one-hot index {} is outside the weight's {} inputs", spec.hotIndex, in));
        }
        for (std::int64_t row = 0; row < shape.rows(); ++row) {
            values[row * in + (spec.hotIndex + row) % in] = 1;
        }
    }
    return {memory.bytes, float32Format(), shape};
}

TensorView asEverySecondElement(const TensorView& x) {
    const std::vector<float> values = x.decode();
    const int innermost = x.rank() - 1;
    const HeapBytes memory = Bytes::allocate(float32Format().bytesFor(2 * std::ssize(values)));
    const std::span<float> wide = memory.as<float>();
    for (std::size_t i = 0; i < values.size(); ++i) {
        wide[2 * i] = values[i];
        // Whatever ignores the stride cannot go unnoticed.
        wide[2 * i + 1] = std::numeric_limits<float>::quiet_NaN();
    }
    return TensorView(memory.bytes, float32Format(), x.shape().with(innermost, 2 * x.columns())).step(innermost, 2);
}

}  // namespace

void fillGaussian(std::span<float> values, std::uint64_t seed) {
    // The standard fixes this engine's numbers but not its distributions', and a seed must mean the same everywhere.
    std::mt19937_64 engine(seed);
    for (std::size_t i = 0; i < values.size(); i += 2) {
        const std::uint64_t bits = engine();
        const double radius = std::sqrt(-2 * std::log((static_cast<double>(bits >> 32U) + 0.5) * 0x1p-32));
        const double angle = 2 * std::numbers::pi * static_cast<double>(bits & 0xFFFFFFFFU) * 0x1p-32;
        values[i] = static_cast<float>(radius * std::cos(angle));
        if (i + 1 < values.size()) {
            values[i + 1] = static_cast<float>(radius * std::sin(angle));
        }
    }
}

ActivationSpec readActivation(const std::filesystem::path& path, const std::optional<Shape>& rawShape) {
    return {.kind = ActivationKind::Given,
            .given = readArray(path, rawShape),
            .path = path.string(),
            .isRaw = !isNpyFile(path)};
}

TensorView makeActivation(const ActivationSpec& spec, const Shape& weight) {
    const TensorView x = spec.kind == ActivationKind::Given ? spec.given : generatedActivation(spec, weight);
    matmulShape(x.shape(), weight);
    return spec.strided ? asEverySecondElement(x) : x;
}

}  // namespace quantlens
