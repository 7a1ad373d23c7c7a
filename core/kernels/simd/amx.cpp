#include "core/format/descriptions.h"
#include "core/kernels/instruction_sets.h"
#include "core/kernels/simd/amx_instructions.h"
#include "core/kernels/simd/dense_loops.h"
#include "core/kernels/simd/exact_loops.h"

// Integer tiles would have to stop for a scale after every 32 weights. So a panel is decoded to bf16 with its scales
// applied, by the AVX-512 unpackers, and one loop then serves every format. One register holds one slab of 16 rows.
namespace quantlens::simd {
namespace {

using amx::Register;

/// Two bands of this many columns stay in L1 while the activation streams past them.
constexpr std::int64_t kAmxColumns = 512;
constexpr std::int64_t kAmxSlabs = kAmxColumns / kSlabSize;

constexpr std::int64_t slabsIn(std::int64_t columns) {
    return ceilDiv(columns, kSlabSize);
}

constexpr std::int64_t rowGroupsIn(std::int64_t rows) {
    return (rows + 15) / 16;
}

/// The rounded activation is registers, as [chunk of kAmxColumns][group of 16 rows][slab], padded with zeros.
struct InputPosition {
    std::int64_t index;
    std::int64_t groupStride;
};

constexpr InputPosition inputAt(std::int64_t rows, std::int64_t in, std::int64_t row, std::int64_t column) {
    const std::int64_t firstSlab = column / kAmxColumns * kAmxSlabs;
    const std::int64_t groupStride = slabsIn(in) - firstSlab < kAmxSlabs ? slabsIn(in) - firstSlab : kAmxSlabs;
    return {firstSlab * rowGroupsIn(rows) + row / 16 * groupStride + column / kSlabSize - firstSlab, groupStride};
}

std::int64_t bf16Bytes(std::int64_t rows, std::int64_t in) {
    return rowGroupsIn(rows) * slabsIn(in) * std::int64_t{sizeof(Register)};
}

void roundToBf16(const float* x, std::int64_t rows, std::int64_t in, std::int64_t firstRow, std::int64_t endRow,
                 std::byte* rounded) {
    auto* registers = reinterpret_cast<Register*>(rounded);
    for (std::int64_t row = firstRow; row < (endRow == rows ? rowGroupsIn(rows) * 16 : endRow); ++row) {
        for (std::int64_t column = 0; column < in; column += kSlabSize) {
            const float* values = row < rows ? x + row * in + column : x;
            const std::uint32_t inRow = in - column < kSlabSize ? (1U << (in - column)) - 1 : ~0U;
            const std::uint32_t wanted = row < rows ? inRow : 0;
            registers[inputAt(rows, in, row, column).index].rows[row % 16] =
                amx::toBf16(_mm512_maskz_loadu_ps(wanted, values), _mm512_maskz_loadu_ps(wanted >> 16U, values + 16));
        }
    }
}

void restoreFromBf16(const std::byte* rounded, std::int64_t rows, std::int64_t in, float* x) {
    for (std::int64_t row = 0; row < rows; ++row) {
        for (std::int64_t column = 0; column < in; ++column) {
            const Register& inputs = reinterpret_cast<const Register*>(rounded)[inputAt(rows, in, row, column).index];
            x[row * in + column] = bf16ToFloat(inputs.rows[row % 16][column % kSlabSize / 2] >> (column % 2 * 16));
        }
    }
}

/// Two bands by one or two groups of rows. Registers 0 to 3 hold the sums, 4 and 5 the inputs, 6 and 7 the weights.
template <int Groups>
void addRegisterProducts(const Panel& panel, const Register* weights, const Register* x, std::int64_t groupStride,
                         float* sums) {
    const auto sumsOf = [&](std::int64_t index) {
        return sums + index % 2 * panel.bandStride + index / 2 * 16 * kTileRows;
    };
    unrolled<2 * Groups>([&]<int Index>() { amx::loadRegister<Index>(sumsOf(Index)); });
    for (std::int64_t slab = 0, slabs = slabsIn(panel.columns); slab < slabs; ++slab) {
        amx::streamRegister<4>(x + slab);
        amx::loadRegister<6>(weights + slab);
        amx::multiply<0, 4, 6>();
        amx::loadRegister<7>(weights + kAmxSlabs + slab);
        amx::multiply<1, 4, 7>();
        if constexpr (Groups == 2) {
            amx::streamRegister<5>(x + groupStride + slab);
            amx::multiply<2, 5, 6>();
            amx::multiply<3, 5, 7>();
        }
    }
    unrolled<2 * Groups>([&]<int Index>() { amx::storeRegister<Index>(sumsOf(Index)); });
}

/// `decodeBand(panel, band, scratch, registers)` writes a register for each of the band's slabs.
template <class DecodeBand>
void multiplyBf16Panels(const KernelCall& call, Rectangle cells, std::byte* memory, const DecodeBand& decodeBand) {
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    auto* weights = reinterpret_cast<Register*>(scratch.panel);
    // An activation that outgrows L2 is used a chunk at a time for many outputs.
    const std::int64_t sweepOuts = bf16Bytes(call.rows, call.in) > (1 << 20) ? 256 : sweepOutsFor<Avx512>(call);
    const amx::Session session;
    sweep<Avx512, 2, 16>(
        call, cells, {sweepOuts, kAmxColumns, std::int64_t{2} * kTileRows}, scratch, [&](const Panel& panel) {
            decodeBand(panel, 0, scratch, weights);
            decodeBand(panel, 1, scratch, weights + kAmxSlabs);
            for (std::int64_t row = 0; row < panel.rows; row += 32) {
                const auto [index, groupStride] = inputAt(call.rows, call.in, panel.firstRow + row, panel.firstColumn);
                const auto addProducts = panel.rows - row > 16 ? addRegisterProducts<2> : addRegisterProducts<1>;
                addProducts(panel, weights, static_cast<const Register*>(call.x) + index, groupStride,
                            panel.sums + row * kTileRows);
            }
        });
}

template <SlabShape Shape>
[[gnu::flatten]] void decodeBandToBf16(const TileCodec& codec, const KernelCall& call, const Panel& panel,
                                       std::int64_t band, Scratch& scratch, Register* __restrict weights) {
    constexpr Avx512::Words kTakeTurns =
        Avx512::Words{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * 0x10001U + (16U << 16U);
    Avx512::Floats even{};
    forEachDecodedColumn<Avx512, Shape>(
        codec, call, panel, band, scratch, [&]<int Column>(std::int64_t slab, int /*part*/, Avx512::Floats column) {
            if constexpr (Column % 2 == 0) {
                even = column;
            } else {
                weights[slab].rows[Column / 2] = Avx512::words(
                    _mm512_permutexvar_epi16(Avx512::raw(kTakeTurns), Avx512::raw(amx::toBf16(even, column))));
            }
        });
}

template <SlabShape Shape>
void packedAmxKernel(const KernelCall& call, Rectangle cells, std::byte* memory) {
    const TileCodec& codec = *std::ranges::find(kAvx512.kernels, call.weight.format, &FormatKernels::format)->codec;
    multiplyBf16Panels(call, cells, memory,
                       [&](const Panel& panel, std::int64_t band, Scratch& scratch, Register* weights) {
                           decodeBandToBf16<Shape>(codec, call, panel, band, scratch, weights);
                       });
}

void denseAmxKernel(const KernelCall& call, Rectangle cells, std::byte* memory) {
    multiplyBf16Panels(call, cells, memory,
                       [&](const Panel& panel, std::int64_t band, Scratch& scratch, Register* weights) {
                           // A word of two neighbouring weights is what a register wants, so the rows are only
                           // transposed.
                           const std::int64_t words = slabsIn(panel.columns) * kSlabSize / 2;
                           transposeDenseBand<Avx512, 4, 2 * kAmxColumns>(call, panel, band, scratch, words, weights,
                                                                          load<Avx512::Words>);
                       });
}

std::int64_t amxPeakLoop(std::int64_t rounds) {
    const amx::Session session;
    for (std::int64_t round = 0; round < rounds; ++round) {
        unrolled<4>([]<int Index>() { amx::multiply<Index, 4 + Index / 2, 6 + Index % 2>(); });
    }
    return rounds * 4 * 2 * 16 * kTileRows * kSlabSize;
}

template <const Format& F>
consteval FormatKernels amxKernelsOf() {
    constexpr ActivationRounding kRounding{bf16Bytes, roundToBf16, restoreFromBf16};
    if constexpr (F.isPacked()) {
        return {&F, nullptr, packedAmxKernel<slabShapeOf(F)>, kRounding};
    } else {
        return {&F, nullptr, F.fields[0].encoding == Encoding::BF16 ? denseAmxKernel : nullptr, kRounding};
    }
}

constexpr auto kAmxKernels = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{amxKernelsOf<*describe::kTable[Index]>()...};
}(std::make_index_sequence<describe::kTable.size()>());

}  // namespace

constinit const InstructionSet kAmx{.kernels = kAmxKernels, .fastPeak = amxPeakLoop};

}  // namespace quantlens::simd
