#include <algorithm>
#include <array>

#include "core/format/decode.h"
#include "core/format/descriptions.h"
#include "core/format/table.h"
#include "core/kernels/providers.h"
#include "core/tensor/storage.h"

// Plain float32 loops for any CPU. The order of their additions is SKaiNET's, whose recorded results they match bit
// for bit, so this file is compiled without fused multiply-add.
namespace quantlens {
namespace {

/// One float32 accumulator drifts past the bound of exact precision on long rows, so it is emptied this often.
constexpr std::int64_t kScalarRunLength = 2048;
/// Activation rows that share one decoding of a block.
constexpr std::int64_t kScalarRows = 32;

/// A way of adding takes either the numbers or the weights, and only that one is filled in.
struct ScalarBlock {
    UnpackedBlock numbers;
    std::array<float, kMaxBlockSize> weights;
    std::int64_t size;
};

float addInElementOrder(const ScalarBlock& block, const float* x, float sum) {
    for (std::int64_t i = 0; i < block.size; ++i) {
        sum += x[i] * block.weights[i];
    }
    return sum;
}

float addScalingEachProduct(const ScalarBlock& block, const float* x, float sum) {
    for (int i = 0; i < 32; ++i) {
        sum += x[i] * static_cast<float>(block.numbers.levels[i]) * block.numbers.scales[0];
    }
    return sum;
}

float addInByteOrder(const ScalarBlock& block, const float* x, float sum) {
    for (int byte = 0; byte < 16; ++byte) {
        for (const int i : {byte, byte + 16}) {
            sum += x[i] * static_cast<float>(block.numbers.levels[i]) * block.numbers.scales[0];
        }
    }
    return sum;
}

float addInPairs(const ScalarBlock& block, const float* x, float sum) {
    for (int i = 0; i < 16; ++i) {
        sum += x[i] * block.weights[i] + x[i + 16] * block.weights[i + 16];
    }
    return sum;
}

float addBySubBlocks(const ScalarBlock& block, const float* x, float sum) {
    for (int group = 0; group < 8; ++group) {
        float products = 0;
        float inputs = 0;
        for (int i = 32 * group; i < 32 * (group + 1); ++i) {
            products += x[i] * static_cast<float>(block.numbers.levels[i]);
            inputs += x[i];
        }
        const UnpackedBlock& numbers = block.numbers;
        sum += products * (numbers.scales[0] * static_cast<float>(numbers.subScales[group])) +
               inputs * (numbers.minimum * static_cast<float>(numbers.subMinimums[group]));
    }
    return sum;
}

using AddBlock = float (*)(const ScalarBlock&, const float*, float);

enum class ScalarInput : std::uint8_t { Numbers, Weights };

/// Dense weights are taken `kMaxBlockSize` at a time, as if they were a block.
void readScalarBlock(const KernelCall& call, std::int64_t out, std::int64_t column, ScalarInput input,
                     ScalarBlock& block) {
    const WeightBlocks& weight = call.weight;
    const Format& format = *weight.format;
    const std::int64_t offsetInRow = column / format.blockSize * weight.blockStride;
    const std::byte* bytes = weight.data + out * weight.rowStride + offsetInRow;
    if (!format.isPacked()) {
        block.size = std::min<std::int64_t>(kMaxBlockSize, call.in - column);
        decodeBlocks(format, bytes, std::span(block.weights).first(block.size));
        return;
    }
    std::array<std::byte, kMaxBlockBytes> whole;
    if (weight.order == BlockOrder::RowInterleaved && out < call.out - call.out % kTileRows) {
        const int lane = static_cast<int>(out % kTileRows);
        copyBlockFromTile(format, weight.data + (out - lane) * weight.rowStride + kTileRows * offsetInRow, lane,
                          whole.data());
        bytes = whole.data();
    }
    block.size = format.blockSize;
    if (input == ScalarInput::Numbers) {
        unpackBlock(format, bytes, block.numbers);
    } else {
        decodeBlocks(format, bytes, std::span(block.weights).first(block.size));
    }
}

template <AddBlock Add, ScalarInput Input>
void scalarKernel(const KernelCall& call, Rectangle cells, std::byte* /*scratch*/) {
    ScalarBlock block;
    for (std::int64_t firstRow = cells.firstRow; firstRow < cells.endRow; firstRow += kScalarRows) {
        const std::int64_t rows = std::min(kScalarRows, cells.endRow - firstRow);
        const float* x = static_cast<const float*>(call.x) + firstRow * call.in;
        for (std::int64_t out = cells.firstOut; out < cells.endOut; ++out) {
            std::array<float, kScalarRows> totals{};
            for (std::int64_t run = 0; run < call.in; run += kScalarRunLength) {
                std::array<float, kScalarRows> sums{};
                for (std::int64_t column = run; column < std::min(run + kScalarRunLength, call.in);
                     column += block.size) {
                    readScalarBlock(call, out, column, Input, block);
                    for (std::int64_t row = 0; row < rows; ++row) {
                        sums[row] = Add(block, x + row * call.in + column, sums[row]);
                    }
                }
                for (std::int64_t row = 0; row < rows; ++row) {
                    totals[row] += sums[row];
                }
            }
            for (std::int64_t row = 0; row < rows; ++row) {
                call.y[(firstRow + row) * call.out + out] = totals[row];
            }
        }
    }
}

KernelFunction scalarKernelFor(const Format* format) {
    if (format == &describe::kQ8_0) {
        return scalarKernel<addScalingEachProduct, ScalarInput::Numbers>;
    }
    if (format == &describe::kQ4_0) {
        return scalarKernel<addInByteOrder, ScalarInput::Numbers>;
    }
    if (format == &describe::kQ5_0 || format == &describe::kQ5_1) {
        return scalarKernel<addInPairs, ScalarInput::Weights>;
    }
    if (format == &describe::kQ4_K || format == &describe::kQ5_K) {
        return scalarKernel<addBySubBlocks, ScalarInput::Numbers>;
    }
    return scalarKernel<addInElementOrder, ScalarInput::Weights>;
}

}  // namespace

Provider makeScalarProvider() {
    Provider provider{.name = "scalar", .priority = 0};
    for (const Format* format : allFormats()) {
        if (hasKernels(*format)) {
            provider.offer(*format, {.function = scalarKernelFor(format)});
        }
    }
    return provider;
}

}  // namespace quantlens
