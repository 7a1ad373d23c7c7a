#pragma once

#include <cstddef>
#include <cstdint>

#include "core/format/format.h"
#include "core/tensor/block_grid.h"

/// The raw-pointer interface of a kernel. Kernels hold no state, allocate nothing and start no threads.
namespace quantlens {

/// F64 and the integer types are not weights that engines multiply, and are left to the reference kernel.
constexpr bool hasKernels(const Format& format) {
    return format.isPacked() || (format.fields[0].isFloat() && format.blockBytes <= 4);
}

/// Block (o, b) is at `data + o · rowStride + b · blockStride`. In row-interleaved order the strides are the canonical
/// ones, and the tile of the band that starts at row o is at `data + o · rowStride + b · kTileRows · blockStride`.
struct WeightBlocks {
    const Format* format = nullptr;
    BlockOrder order = BlockOrder::Canonical;
    const std::byte* data = nullptr;
    std::int64_t rowStride = 0;
    std::int64_t blockStride = 0;
};

/// One whole product y = x·Wᵀ.
struct KernelCall {
    WeightBlocks weight;
    /// Row-major float32 `[rows, in]`, or what the kernel's ActivationRounding made of that.
    const void* x = nullptr;
    /// Row-major `[rows, out]`.
    float* y = nullptr;
    std::int64_t rows = 0;
    std::int64_t out = 0;
    std::int64_t in = 0;
};

/// Rectangles start on multiples of these, which every kernel's register tiles divide.
inline constexpr std::int64_t kRectangleRowStep = 96;
inline constexpr std::int64_t kRectangleOutStep = 64;
inline constexpr std::int64_t kMostRectangleRows = 6 * kRectangleRowStep;

/// The cells of y that one invocation computes. A cell's value does not depend on the rectangle that it is in.
struct Rectangle {
    std::int64_t firstRow = 0;
    std::int64_t endRow = 0;
    std::int64_t firstOut = 0;
    std::int64_t endOut = 0;
};

/// A kernel's working memory, aligned to a cache line. It holds panels, so it does not grow with the weight.
inline constexpr std::int64_t kScratchBytes = std::int64_t{1} << 20;

using KernelFunction = void (*)(const KernelCall& call, Rectangle cells, std::byte* scratch);

/// Runs only a kernel's multiply-add, on registers, and returns how many operations that made.
using PeakLoop = std::int64_t (*)(std::int64_t rounds);
/// Touches every cache line of the bytes, in that many interleaved streams.
using MemoryLoop = void (*)(const std::byte* bytes, std::int64_t size, int streams);

/// How a kernel wants its activation rounded. The layout of the result is the kernel's own business.
struct ActivationRounding {
    std::int64_t (*bytes)(std::int64_t rows, std::int64_t in) = nullptr;
    /// Rounds rows [firstRow, endRow) of the whole `[rows, in]` activation into the whole result.
    void (*round)(const float* x, std::int64_t rows, std::int64_t in, std::int64_t firstRow, std::int64_t endRow,
                  std::byte* rounded) = nullptr;
    /// Writes the `[rows, in]` values that the rounded activation stands for.
    void (*restore)(const std::byte* rounded, std::int64_t rows, std::int64_t in, float* x) = nullptr;
};

}  // namespace quantlens
