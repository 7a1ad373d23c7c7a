#include <algorithm>
#include <array>

#include "core/format/decode.h"
#include "core/format/descriptions.h"
#include "core/format/table.h"
#include "core/kernels/providers.h"
#include "core/support/arithmetic.h"
#include "core/tensor/storage.h"

// Plain float32 loops for any CPU. The order of their additions is SKaiNET's, whose recorded results they match bit
// for bit, so this file is compiled without fused multiply-add.
namespace quantlens {
namespace {

/// One float32 accumulator drifts past the bound of exact precision on long rows, so it is emptied this often.
constexpr std::int64_t kScalarRunLength = 2048;
/// Activation rows that share one decoding of a block.
constexpr std::int64_t kScalarRows = 32;

/// One number for each of four activation rows. Each addition to a sum waits for the one before, so four rows take no
/// longer than one.
using FourRows = float __attribute__((vector_size(16)));

/// A way of adding takes either the numbers or the weights, and only that one is filled in.
struct ScalarBlock {
    UnpackedBlock numbers;
    std::array<float, kMaxBlockSize> weights;
    std::int64_t size;
};

FourRows addInElementOrder(const ScalarBlock& block, const FourRows* x, FourRows sum) {
    for (std::int64_t i = 0; i < block.size; ++i) {
        sum += x[i] * block.weights[i];
    }
    return sum;
}

FourRows addScalingEachProduct(const ScalarBlock& block, const FourRows* x, FourRows sum) {
    for (int i = 0; i < 32; ++i) {
        sum += x[i] * static_cast<float>(block.numbers.levels[i]) * block.numbers.scales[0];
    }
    return sum;
}

FourRows addInByteOrder(const ScalarBlock& block, const FourRows* x, FourRows sum) {
    for (int byte = 0; byte < 16; ++byte) {
        for (const int i : {byte, byte + 16}) {
            sum += x[i] * static_cast<float>(block.numbers.levels[i]) * block.numbers.scales[0];
        }
    }
    return sum;
}

FourRows addInPairs(const ScalarBlock& block, const FourRows* x, FourRows sum) {
    for (int i = 0; i < 16; ++i) {
        sum += x[i] * block.weights[i] + x[i + 16] * block.weights[i + 16];
    }
    return sum;
}

FourRows addBySubBlocks(const ScalarBlock& block, const FourRows* x, FourRows sum) {
    for (int group = 0; group < 8; ++group) {
        FourRows products{};
        FourRows inputs{};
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

using AddBlock = FourRows (*)(const ScalarBlock&, const FourRows*, FourRows);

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

/// A run of the inputs of some rows, as [group of four rows][column].
struct ScalarRun {
    std::int64_t firstRow;
    std::int64_t rows;
    std::int64_t firstColumn;
    std::int64_t columns;
    FourRows* inputs;
};
static_assert(kScalarRows * kScalarRunLength * std::int64_t{sizeof(float)} <= kScratchBytes);

void readScalarRun(const KernelCall& call, const ScalarRun& run) {
    const float* x = static_cast<const float*>(call.x) + run.firstRow * call.in + run.firstColumn;
    for (std::int64_t row = 0; row < roundUp(run.rows, 4); ++row) {
        for (std::int64_t column = 0; column < run.columns; ++column) {
            run.inputs[row / 4 * run.columns + column][row % 4] = row < run.rows ? x[row * call.in + column] : 0;
        }
    }
}

template <AddBlock Add, ScalarInput Input>
void addScalarRun(const KernelCall& call, const ScalarRun& run, std::int64_t out) {
    ScalarBlock block;
    std::array<FourRows, kScalarRows / 4> sums{};
    for (std::int64_t column = 0; column < run.columns; column += block.size) {
        readScalarBlock(call, out, run.firstColumn + column, Input, block);
        for (std::int64_t group = 0; 4 * group < run.rows; ++group) {
            sums[group] = Add(block, run.inputs + group * run.columns + column, sums[group]);
        }
    }
    for (std::int64_t row = 0; row < run.rows; ++row) {
        float& y = call.y[(run.firstRow + row) * call.out + out];
        y = (run.firstColumn == 0 ? 0 : y) + sums[row / 4][row % 4];
    }
}

template <AddBlock Add, ScalarInput Input>
void scalarKernel(const KernelCall& call, Rectangle cells, std::byte* scratch) {
    for (std::int64_t row = cells.firstRow; row < cells.endRow; row += kScalarRows) {
        for (std::int64_t column = 0; column < call.in; column += kScalarRunLength) {
            const ScalarRun run{row, std::min(kScalarRows, cells.endRow - row), column,
                                std::min(kScalarRunLength, call.in - column), reinterpret_cast<FourRows*>(scratch)};
            readScalarRun(call, run);
            for (std::int64_t out = cells.firstOut; out < cells.endOut; ++out) {
                addScalarRun<Add, Input>(call, run, out);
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
