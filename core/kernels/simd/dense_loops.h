#pragma once

#include "core/kernels/simd/float_panel.h"

/// F32, F16 and BF16 weights times float32 activations.
namespace quantlens::simd {

template <class V, Encoding E>
struct DenseReader {
    using Floats = typename V::Floats;
    static constexpr std::int64_t kBytes = E == Encoding::F32 ? 4 : 2;

    QUANTLENS_INLINE static Floats read(const std::byte* values) {
        if constexpr (E == Encoding::F32) {
            return load<Floats>(values);
        } else if constexpr (E == Encoding::F16) {
            return V::loadHalves(values);
        } else {
            return reinterpret_cast<Floats>(V::loadShorts(values) << 16U);
        }
    }

    /// Fewer values than a vector holds, and zeros after them.
    [[gnu::noinline]] static Floats readSome(const std::byte* values, std::int64_t count) {
        std::byte padded[sizeof(Floats)] = {};
        std::memcpy(padded, values, count * kBytes);
        return read(padded);
    }
};

template <class V>
QUANTLENS_INLINE inline float sumOfLanes(typename V::Floats vector) {
    using Four = VectorTypes<4>::Floats;
    Four total = load<Four>(&vector);
#pragma GCC unroll 4
    for (std::ptrdiff_t lane = 4; lane < V::kLanes; lane += 4) {
        total += load<Four>(reinterpret_cast<const float*>(&vector) + lane);
    }
    return (total[0] + total[2]) + (total[1] + total[3]);
}

inline constexpr int kDotOuts = 4;

/// Here a lane is a column: with few rows, transposing the weight would cost more than multiplying it.
template <class V, Encoding E, int Rows>
[[gnu::noinline]] void addDotProducts(const std::byte* const (&weights)[kDotOuts], std::int64_t ahead, const float* x,
                                      std::int64_t rowStride, std::int64_t columns, float* sums) {
    using Floats = typename V::Floats;
    using Reader = DenseReader<V, E>;
    Floats totals[Rows][kDotOuts] = {};
    const auto addColumns = [&](const auto& readInputs, const auto& readWeights) QUANTLENS_INLINE {
        Floats inputs[Rows];
#pragma GCC unroll 8
        for (int row = 0; row < Rows; ++row) {
            inputs[row] = readInputs(reinterpret_cast<const std::byte*>(x + row * rowStride));
        }
#pragma GCC unroll 4
        for (int out = 0; out < kDotOuts; ++out) {
            const Floats w = V::pinned(readWeights(weights[out]));
#pragma GCC unroll 8
            for (int row = 0; row < Rows; ++row) {
                totals[row][out] = V::fma(w, inputs[row], totals[row][out]);
            }
        }
    };
    const std::int64_t rest = columns % V::kLanes;
    if (rest != 0) {
        addColumns(
            [&](const std::byte* row)
                QUANTLENS_INLINE { return DenseReader<V, Encoding::F32>::readSome(row + (columns - rest) * 4, rest); },
            [&](const std::byte* row)
                QUANTLENS_INLINE { return Reader::readSome(row + (columns - rest) * Reader::kBytes, rest); });
    }
    for (std::int64_t column = 0; column < columns - rest; column += V::kLanes) {
        __builtin_prefetch(weights[0] + ahead + column * Reader::kBytes * kDotOuts, 0, 2);
        if constexpr (V::kLanes * Reader::kBytes * kDotOuts > 64) {
            __builtin_prefetch(weights[0] + ahead + column * Reader::kBytes * kDotOuts + 64, 0, 2);
        }
        addColumns([&](const std::byte* row) QUANTLENS_INLINE { return V::pinned(load<Floats>(row + column * 4)); },
                   [&](const std::byte* row) QUANTLENS_INLINE { return Reader::read(row + column * Reader::kBytes); });
    }
#pragma GCC unroll 32
    for (int cell = 0; cell < Rows * kDotOuts; ++cell) {
        sums[cell / kDotOuts * kTileRows + cell % kDotOuts] += sumOfLanes<V>(totals[cell / kDotOuts][cell % kDotOuts]);
    }
}

template <class V, Encoding E>
void multiplyDenseRows(const KernelCall& call, Rectangle cells, Scratch& scratch) {
    const WeightBlocks& weight = call.weight;
    sweep<V, 1>(call, cells, {kTileRows, TUNE(DCOLS, 16384), kTileRows}, scratch, [&](const Panel& panel) {
        const float* x = static_cast<const float*>(call.x) + panel.firstColumn;
        for (std::int64_t first = 0; first < kTileRows && panel.firstOut + first < call.out; first += kDotOuts) {
            const std::byte* weights[kDotOuts];
            for (int i = 0; i < kDotOuts; ++i) {
                // Past the end, the last row stands in, and its extra sums are dropped.
                weights[i] = weight.data + std::min(panel.firstOut + first + i, call.out - 1) * weight.rowStride +
                             panel.firstColumn * weight.blockStride;
            }
            forRowGroups<V::kDotRows>(panel.rows, [&]<int Rows>(std::int64_t row) {
                addDotProducts<V, E, Rows>(weights, TUNE(DAHEAD, 4) * weight.rowStride, x + row * call.in, call.in,
                                           panel.columns, panel.sums + row * kTileRows + first);
            });
        }
    });
}

/// Writes `count` words from each of 16 rows as [word][16]. It reads up to three words more from each row.
template <class V>
QUANTLENS_INLINE inline void transposeBand(const std::byte* rows, std::int64_t rowStride, std::int64_t count,
                                           void* band) {
    for (std::int64_t word = 0; word < count; word += 4) {
#pragma GCC unroll 4
        for (std::ptrdiff_t part = 0; part < V::kParts; ++part) {
            const auto four = V::loadTransposed(rows + part * V::kLanes * rowStride + 4 * word, rowStride);
#pragma GCC unroll 4
            for (std::ptrdiff_t i = 0; i < 4; ++i) {
                store(static_cast<std::uint32_t*>(band) + (word + i) * kTileRows + part * V::kLanes, four.word[i]);
            }
        }
    }
}

template <class V, Encoding E>
[[gnu::noinline]] void decodeDenseBand(const KernelCall& call, const Panel& panel, std::int64_t band, Scratch& scratch,
                                       float* weights) {
    using Reader = DenseReader<V, E>;
    // The padding keeps the rows out of each other's cache sets.
    constexpr std::int64_t kStride = kFloatColumns + 16;
    auto* rows = reinterpret_cast<float*>(scratch.unpacked);
    const std::int64_t columns = panel.columns;
    for (std::int64_t row = 0; row < kTileRows; ++row) {
        const std::int64_t out = std::min(panel.firstOut + band * kTileRows + row, call.out - 1);
        const std::byte* values = call.weight.data + out * call.weight.rowStride + panel.firstColumn * Reader::kBytes;
        std::int64_t column = 0;
        for (; column + V::kLanes <= columns; column += V::kLanes) {
            __builtin_prefetch(values + (kFloatColumns + column) * Reader::kBytes, 0, 2);
            store(rows + row * kStride + column, Reader::read(values + column * Reader::kBytes));
        }
        if (column < columns) {
            store(rows + row * kStride + column, Reader::readSome(values + column * Reader::kBytes, columns - column));
        }
    }
    transposeBand<V>(scratch.unpacked, kStride * sizeof(float), columns, weights);
}

template <class V, Encoding E>
void denseKernel(const KernelCall& call, Rectangle cells, std::byte* memory) {
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    if (call.rows < TUNE(DFEW, 16)) {
        multiplyDenseRows<V, E>(call, cells, scratch);
        return;
    }
    multiplyFloatPanels<V>(call, cells, kTileRows, scratch, [&](const Panel& panel, std::int64_t band, float* weights) {
        decodeDenseBand<V, E>(call, panel, band, scratch, weights);
    });
}

}  // namespace quantlens::simd
