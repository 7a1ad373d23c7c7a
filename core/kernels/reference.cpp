#include "core/kernels/reference.h"

#include <algorithm>
#include <array>

#include "core/support/arithmetic.h"

namespace quantlens {
namespace {

constexpr std::int64_t kReferenceOuts = 32;
constexpr std::int64_t kReferenceRows = 64;
constexpr std::int64_t kReferenceColumns = 256;

double dotInFloat64(const float* x, const float* w, std::int64_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::int64_t i = 0; i < count; ++i) {
        sum += static_cast<double>(x[i]) * static_cast<double>(w[i]);
    }
    return sum;
}

}  // namespace

void referenceMatmul(const TensorView& x, const TensorView& weight, std::span<float> y, Parallelism parallelism) {
    const std::int64_t out = weight.rows();
    const std::int64_t tasksAcross = ceilDiv(out, kReferenceOuts);
    parallelFor(tasksAcross * ceilDiv(x.rows(), kReferenceRows), parallelism, [&](std::int64_t task) {
        const std::int64_t firstOut = task % tasksAcross * kReferenceOuts;
        const std::int64_t firstRow = task / tasksAcross * kReferenceRows;
        const std::int64_t outs = std::min(kReferenceOuts, out - firstOut);
        const std::int64_t rows = std::min(kReferenceRows, x.rows() - firstRow);
        // The panels are on the stack, so that a decode step allocates nothing here either.
        std::array<std::array<double, kReferenceOuts>, kReferenceRows> sums{};
        std::array<std::array<float, kReferenceColumns>, kReferenceOuts> weights;
        std::array<float, kReferenceColumns> inputs;
        for (std::int64_t column = 0; column < x.columns(); column += kReferenceColumns) {
            const std::int64_t count = std::min(kReferenceColumns, x.columns() - column);
            for (std::int64_t o = 0; o < outs; ++o) {
                weight.decodeRow(firstOut + o, std::span(weights[o]).first(count), column);
            }
            for (std::int64_t row = 0; row < rows; ++row) {
                x.decodeRow(firstRow + row, std::span(inputs).first(count), column);
                for (std::int64_t o = 0; o < outs; ++o) {
                    sums[row][o] += dotInFloat64(inputs.data(), weights[o].data(), count);
                }
            }
        }
        for (std::int64_t row = 0; row < rows; ++row) {
            std::copy_n(sums[row].begin(), outs, &y[(firstRow + row) * out + firstOut]);
        }
    });
}

void perElementMatmul(const TensorView& x, const TensorView& weight, std::span<float> y, Parallelism parallelism) {
    parallelFor(std::ssize(y), parallelism, [&](std::int64_t cell) {
        std::array<std::int64_t, kMaxRank> index{};
        std::int64_t row = cell / weight.rows();
        for (int axis = x.rank() - 2; axis >= 0; --axis) {
            index[axis] = row % x.shape()[axis];
            row /= x.shape()[axis];
        }
        double sum = 0;
        for (std::int64_t i = 0; i < x.columns(); ++i) {
            index[x.rank() - 1] = i;
            sum += static_cast<double>(x.get(std::span(index).first(x.rank()))) * weight.get({cell % weight.rows(), i});
        }
        y[cell] = static_cast<float>(sum);
    });
}

}  // namespace quantlens
