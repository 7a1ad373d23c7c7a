#include "core/analysis/check_cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>

#include "core/analysis/activation.h"
#include "core/format/encode.h"
#include "core/format/fields.h"
#include "core/format/small_floats.h"
#include "core/format/table.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// Small enough to be subnormal as an f16, and large enough to keep several bits there.
constexpr float kSubnormalHalfSize = 0x1p-16F;

class BlockMaker {
public:
    BlockMaker(const Format& format, std::uint64_t seed) : format_(format), engine_(seed) {}

    void write(CheckData data, std::span<std::byte> block) {
        if (!format_.isPacked()) {
            writeValue(data, block);
            return;
        }
        std::ranges::generate(block, [&] { return static_cast<std::byte>(engine_()); });
        const bool subnormal = data == CheckData::SubnormalScales;
        const Field& scale = format_.field(Role::Scale);
        const float size = (subnormal ? kSubnormalHalfSize : 0x1p-8F) * betweenOneAndTwo();
        for (int item = 0; item < scale.count; ++item) {
            writeItem(scale, item, storedScale(scale.encoding, size), block.data());
        }
        if (format_.has(Role::Minimum)) {
            // As an encoder would have it, the weights lie on both sides of zero.
            const float codes = subnormal ? 1.0F : static_cast<float>(1 << format_.field(Role::Code).width()) / 3;
            writeItem(format_.field(Role::Minimum), 0,
                      floatToHalf(-format_.minimumSign * size * codes * betweenOneAndTwo()), block.data());
        }
        if (data == CheckData::ExtremeCodes) {
            writeExtremeCodes(block);
        }
    }

private:
    float betweenOneAndTwo() { return 1 + static_cast<float>(engine_() >> 40U) * 0x1p-24F; }
    bool coin() { return (engine_() & 1U) != 0; }

    std::uint64_t storedScale(Encoding encoding, float size) {
        if (encoding == Encoding::F16) {
            // Encoders give a negative scale only where there is no minimum.
            return floatToHalf(!format_.has(Role::Minimum) && coin() ? -size : size);
        }
        // The 8-bit scales: for UE4M3 the patterns below 8 are subnormal.
        const std::uint64_t lowest = encoding == Encoding::E8M0 ? 118 : 40;
        return (size < 4 * kSubnormalHalfSize ? lowest - 39 : lowest) + engine_() % 7;
    }

    void writeExtremeCodes(std::span<std::byte> block) {
        const Field& codes = format_.field(Role::Code);
        const std::uint64_t largest = codes.encoding == Encoding::Base3 ? 2 : (1U << codes.width()) - 1;
        const std::uint64_t signBit = codes.encoding == Encoding::Signed ? largest / 2 + 1 : 0;
        const std::uint64_t stored = (coin() ? largest : 0) ^ signBit;
        for (int item = 0; item < codes.count; ++item) {
            writeItem(codes, item, stored, block.data());
        }
    }

    void writeValue(CheckData data, std::span<std::byte> element) {
        float value = 4 * betweenOneAndTwo() - 6;
        if (data == CheckData::SubnormalScales) {
            value *= kSubnormalHalfSize;
        } else if (data == CheckData::ExtremeCodes) {
            value *= 30000;
        }
        encodeBlocks(format_, {&value, 1}, element.data());
    }

    const Format& format_;
    std::mt19937_64 engine_;
};

CheckData dataOfWeightRow(CheckData data, std::int64_t row) {
    // Drawn by lot, since a cycle would show in a diagnosis as a period of the kernel's.
    constexpr std::array kKinds{CheckData::RandomBlocks, CheckData::RandomBlocks, CheckData::RandomBlocks,
                                CheckData::SubnormalScales, CheckData::ZeroBlocks};
    return data == CheckData::Mixed ? kKinds[std::mt19937(row)() % kKinds.size()] : data;
}

}  // namespace

TensorView CheckRecipe::weight() const {
    const HeapBytes memory = Bytes::allocate(out * blocks * format->blockBytes);
    std::ranges::fill(memory.writable, std::byte{0});
    for (std::int64_t row = 0; row < out; ++row) {
        // A seed for each row keeps a shrunken case a corner of the larger one.
        BlockMaker maker(*format, row);
        const CheckData kind = dataOfWeightRow(data, row);
        for (std::int64_t block = 0; block < blocks; ++block) {
            if (kind != CheckData::ZeroBlocks || (row + block) % 3 != 0) {
                maker.write(kind,
                            memory.writable.subspan((row * blocks + block) * format->blockBytes, format->blockBytes));
            }
        }
    }
    return {memory.bytes, *format, {out, blocks * format->blockSize}};
}

TensorView CheckRecipe::activation() const {
    const std::int64_t in = blocks * format->blockSize;
    std::vector<float> values(rows * in);
    for (std::int64_t row = 0; row < rows; ++row) {
        const std::span<float> x = std::span(values).subspan(row * in, in);
        fillGaussian(x, row + 1);
        if (data == CheckData::ZeroBlocks && row % 2 == 0) {
            // Whatever its block size, a kernel that rounds meets a largest value of zero.
            std::ranges::fill(x.first(std::min<std::int64_t>(in, kMaxBlockSize)), 0.0F);
        } else if (data == CheckData::ExtremeCodes && row % 3 != 2) {
            // Every int8 code is at its limit too, so that a narrow sum saturates.
            std::ranges::fill(x, row % 3 == 0 ? 1.0F : -1.0F);
        } else if (data == CheckData::OutlierActivations) {
            for (std::int64_t i = row % in; i < in; i += 101) {
                x[i] *= 50;
            }
        }
    }
    return TensorView::copyOf(values, {rows, in});
}

std::string CheckRecipe::description() const {
    return fmt::format("{} [{}, {}] with {}, {}", format->name, out, blocks * format->blockSize,
                       nameIn(kCheckData, data), counted(rows, "activation row"));
}

std::vector<CheckRecipe> checkSweep(const Format& format) {
    if (!format.isPacked() && !canEncode(format)) {
        throw Error(fmt::format("{} is not a weight format, so there are no cases for it", format.name));
    }
    struct Size {
        std::int64_t rows;
        std::int64_t out;
        std::int64_t blocks;
    };
    // Below, at and above the usual tiles, on each axis.
    const std::array<Size, 14> sizes{{{5, 67, 5},
                                      {1, 1, 1},
                                      {1, 16, 4},
                                      {1, 35, 3},
                                      {2, 5, 3},
                                      {3, 33, 7},
                                      {4, 64, 8},
                                      {7, 7, 2},
                                      {8, 48, 6},
                                      {16, 31, 1},
                                      {19, 18, 9},
                                      {32, 128, 4},
                                      {67, 259, 3},
                                      {2, 9, 4096 / std::max(32, format.blockSize)}}};
    std::vector<CheckRecipe> sweep;
    for (const Named<CheckData>& data : kCheckData | std::views::reverse) {
        for (const auto& [rows, out, blocks] : sizes) {
            // An odd number of dense inputs leaves a tail for every vector width.
            sweep.push_back(
                {&format, rows, out, format.isPacked() ? blocks : 32 * blocks - blocks % 2 * 13, data.value});
        }
    }
    return sweep;
}

}  // namespace quantlens
