#pragma once

#include "core/kernels/simd/float_panel.h"

/// F32, F16 and BF16 weights times float32 activations.
namespace quantlens::simd {

template <class V, Encoding E>
struct DenseReader {
    using Floats = typename V::Floats;
    static constexpr std::int64_t kBytes = E == Encoding::F32 ? 4 : 2;

    static Floats read(const std::byte* values) {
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
inline auto readSome(const Read& read, const std::byte* from, std::int64_t bytes) {
    std::byte padded[sizeof(typename V::Words)] = {};
    std::memcpy(padded, from, bytes);
    return read(padded);
}

inline constexpr int kDotOuts = 4;

/// Here a lane is a column: with few rows, transposing the weight would cost more than multiplying it.
template <class V, Encoding E, int Rows>
[[gnu::flatten, gnu::noinline]] void addDotProducts(const std::byte* const (&weights)[kDotOuts], const float* x,
                                                    std::int64_t rowStride, const Panel& panel, float* sums) {
    using Floats = typename V::Floats;
    using Reader = DenseReader<V, E>;
    // One row alone has too few sums to hide the latency of adding, so it keeps two sets.
    constexpr int kWays = Rows == 1 ? 2 : 1;
    const std::int64_t columns = panel.columns;
    Floats totals[kWays][Rows][kDotOuts] = {};
    const auto addColumns = [&](int way, const auto& readInputs, const auto& readWeights) {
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
                totals[way][row][out] = V::fma(w, inputs[row], totals[way][row][out]);
            }
        }
    };
    const std::int64_t whole = columns - columns % (kWays * V::kLanes);
    for (std::int64_t column = whole; column < columns; column += V::kLanes) {
        const std::int64_t rest = std::min<std::int64_t>(V::kLanes, columns - column);
        addColumns(
            0, [&](const std::byte* row) { return readSome<V>(load<Floats>, row + column * 4, rest * 4); },
            [&](const std::byte* row) {
                return readSome<V>(Reader::read, row + column * Reader::kBytes, rest * Reader::kBytes);
            });
    }
    for (std::int64_t first = 0; first < whole; first += kWays * V::kLanes) {
#pragma GCC unroll 2
        for (int way = 0; way < kWays; ++way) {
            const std::int64_t column = first + way * V::kLanes;
            addColumns(
                way, [&](const std::byte* row) { return V::pinned(load<Floats>(row + column * 4)); },
                [&](const std::byte* row) { return Reader::read(row + column * Reader::kBytes); });
        }
    }
#pragma GCC unroll 32
    for (int cell = 0; cell < Rows * kDotOuts; ++cell) {
        const int row = cell / kDotOuts;
        const int out = cell % kDotOuts;
        sums[out * panel.bandStride + row * kTileRows] +=
            sumOfLanes<V>(kWays == 1 ? totals[0][row][out] : totals[0][row][out] + totals[kWays - 1][row][out]);
    }
}

template <class V, Encoding E>
void multiplyDenseRows(const KernelCall& call, Rectangle cells, Scratch& scratch) {
    const WeightBlocks& weight = call.weight;
    // As many as one float32 sum in each lane adds up accurately.
    constexpr std::int64_t kColumns = 16384;
    sweep<V, kDotOuts>(
        call, cells, {kTileRows, kColumns, std::int64_t{kDotOuts} * kTileRows}, scratch, [&](const Panel& panel) {
            const float* x = static_cast<const float*>(call.x) + panel.firstRow * call.in + panel.firstColumn;
            for (std::int64_t lane = 0; lane < kTileRows && panel.firstOut + lane < call.out; ++lane) {
                // One row of each band, so that each stream runs on through its band's memory.
                const std::byte* weights[kDotOuts];
                for (std::int64_t band = 0; band < kDotOuts; ++band) {
                    // Past the end, the last row stands in, and its extra sums are dropped.
                    const std::int64_t out = std::min(panel.firstOut + band * kTileRows + lane, call.out - 1);
                    weights[band] = weight.data + out * weight.rowStride + panel.firstColumn * weight.blockStride;
                }
                forRowGroups<V::kDotRows>(panel.rows, [&]<int Rows>(std::int64_t row) {
                    addDotProducts<V, E, Rows>(weights, x + row * call.in, call.in, panel,
                                               panel.sums + row * kTileRows + lane);
                });
            }
        });
}

/// Writes one band of a dense panel as [word][16]. `read` makes a vector of words from the `ReadBytes` for each lane
/// that it is pointed at. Zeros follow the panel's last column.
template <class V, int ReadBytes, std::int64_t MostRowBytes, class Read>
inline void transposeDenseBand(const KernelCall& call, const Panel& panel, std::int64_t band, Scratch& scratch,
                               std::int64_t words, void* weights, const Read& read) {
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
    // From here on, the panel loop's better use of the caches repays transposing the weight.
    constexpr std::int64_t kManyRows = 64;
    if (call.rows < kManyRows) {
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
