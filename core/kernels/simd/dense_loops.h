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
};

/// What `read` makes of fewer bytes than it takes, with zeros after them.
template <class V, class Read>
QUANTLENS_INLINE inline auto readSome(const Read& read, const std::byte* from, std::int64_t bytes) {
    std::byte padded[sizeof(typename V::Words)] = {};
    std::memcpy(padded, from, bytes);
    return read(padded);
}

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
        addColumns([&](const std::byte* row)
                       QUANTLENS_INLINE { return readSome<V>(load<Floats>, row + (columns - rest) * 4, rest * 4); },
                   [&](const std::byte* row) QUANTLENS_INLINE {
                       return readSome<V>(Reader::read, row + (columns - rest) * Reader::kBytes, rest * Reader::kBytes);
                   });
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

/// Writes one band of a dense panel as [word][16]. `read` makes a vector of words from the `ReadBytes` for each lane
/// that it is pointed at. Zeros follow the panel's last column.
template <class V, int ReadBytes, std::int64_t MostRowBytes, class Read>
QUANTLENS_INLINE inline void transposeDenseBand(const KernelCall& call, const Panel& panel, std::int64_t band,
                                                Scratch& scratch, std::int64_t words, void* weights, const Read& read) {
    // The rows are copied first, and padded, because in place a power-of-two stride puts them all in one cache set.
    constexpr std::int64_t kStride = MostRowBytes + 64;
    constexpr std::int64_t kStep = std::int64_t{V::kLanes} * ReadBytes;
    const std::int64_t bytes = panel.columns * call.weight.blockStride;
    for (std::int64_t row = 0; row < kTileRows; ++row) {
        const std::int64_t out = std::min(panel.firstOut + band * kTileRows + row, call.out - 1);
        const std::byte* from =
            call.weight.data + out * call.weight.rowStride + panel.firstColumn * call.weight.blockStride;
        auto* to = reinterpret_cast<typename V::Words*>(scratch.unpacked + row * kStride);
        for (std::int64_t step = 0; step < bytes / kStep; ++step) {
            __builtin_prefetch(from + bytes + step * kStep, 0, 2);
            store(to + step, read(from + step * kStep));
        }
        if (bytes % kStep != 0) {
            store(to + bytes / kStep, readSome<V>(read, from + bytes / kStep * kStep, bytes % kStep));
        }
    }
    for (std::int64_t word = 0; word < words; word += 4) {
#pragma GCC unroll 4
        for (std::ptrdiff_t part = 0; part < V::kParts; ++part) {
            const auto four = V::loadTransposed(scratch.unpacked + part * V::kLanes * kStride + 4 * word, kStride);
#pragma GCC unroll 4
            for (std::ptrdiff_t i = 0; i < 4; ++i) {
                store(static_cast<std::uint32_t*>(weights) + (word + i) * kTileRows + part * V::kLanes, four.word[i]);
            }
        }
    }
}

template <class V, Encoding E>
void denseKernel(const KernelCall& call, Rectangle cells, std::byte* memory) {
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    if (call.rows < TUNE(DFEW, 16)) {
        multiplyDenseRows<V, E>(call, cells, scratch);
        return;
    }
    multiplyFloatPanels<V>(call, cells, kTileRows, scratch, [&](const Panel& panel, std::int64_t band, float* weights) {
        using Reader = DenseReader<V, E>;
        transposeDenseBand<V, Reader::kBytes, kFloatColumns * sizeof(float)>(call, panel, band, scratch, panel.columns,
                                                                             weights, Reader::read);
    });
}

}  // namespace quantlens::simd
