#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/dispatch/matmul.h"
#include "core/format/small_floats.h"

/// The ways in which other engines round, written apart from the code that tolerates them.
namespace quantlens::test {

inline float throughHalf(float value) {
    return halfToFloat(floatToHalf(value));
}

inline float throughBf16(float value) {
    return bf16ToFloat(floatToBf16(value));
}

inline TensorView mappedValues(const TensorView& tensor, float (*change)(float)) {
    std::vector<float> values = tensor.decode();
    std::ranges::transform(values, values.begin(), change);
    return TensorView::copyOf(values, tensor.shape());
}

/// As ggml does it: a step for each 32 values is stored as f16, and one for each 256 as float32.
inline TensorView throughInt8(const TensorView& x, std::int64_t group) {
    std::vector<float> values = x.decode();
    for (std::int64_t row = 0; row < x.rows(); ++row) {
        for (std::int64_t first = 0; first < x.columns(); first += group) {
            const std::span<float> block(&values[row * x.columns() + first], std::min(group, x.columns() - first));
            float step = 0;
            for (const float value : block) {
                step = std::max(step, std::abs(value) / 127);
            }
            const float stored = group == 32 ? throughHalf(step) : step;
            for (float& value : block) {
                value = step == 0 ? 0 : std::round(value / step) * stored;
            }
        }
    }
    return TensorView::copyOf(values, x.shape());
}

inline std::vector<float> exactProduct(const TensorView& x, const TensorView& weight) {
    return matmul(x, weight).decode();
}

inline std::vector<float> bf16Product(const TensorView& x, const TensorView& weight) {
    return exactProduct(mappedValues(x, throughBf16), mappedValues(weight, throughBf16));
}

}  // namespace quantlens::test
