#include "core/format/encode.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/format/fields.h"
#include "core/format/item_values.h"
#include "core/format/level_fit.h"
#include "core/support/error.h"

namespace quantlens {
namespace {

constexpr unsigned kHalfSignBit = 0x8000;
constexpr unsigned kLargestHalf = 0x7BFF;

/// The nearest finite f16.
unsigned saturatedHalf(double value) {
    return floatToHalf(static_cast<float>(std::clamp(value, -65504.0, 65504.0)));
}

/// The nearest finite f16 that is no smaller in size, so that the multiples of it that are needed stay in range.
unsigned halfCovering(double value) {
    const unsigned half = saturatedHalf(value);
    const bool fallsShort = std::abs(halfToFloat(half)) < std::abs(value) && (half & ~kHalfSignBit) < kLargestHalf;
    return fallsShort ? half + 1 : half;
}

/// The integers that a field of sub-block scales or minimums can hold.
struct IntegerRange {
    int lowest = 0;
    int highest = 0;

    IntegerRange() = default;
    explicit IntegerRange(const Field& field)
        : lowest(field.encoding == Encoding::Signed ? -(1 << (field.width() - 1)) : field.bias),
          highest(lowest + (1 << field.width()) - 1) {}

    [[nodiscard]] int longest() const { return -lowest > highest ? lowest : highest; }
    /// The nearest multiplier of `step` and its neighbours.
    [[nodiscard]] IntegerRange around(float value, float step) const {
        const double ratio = step == 0 ? 0 : static_cast<double>(value) / step;
        const int nearest = static_cast<int>(std::lround(std::clamp<double>(ratio, lowest, highest)));
        IntegerRange near;
        near.lowest = std::max(nearest - 1, lowest);
        near.highest = std::min(nearest + 1, highest);
        return near;
    }
};

/// `writeItem` for a whole field of a zeroed block, without its divisions.
void writeCodes(const Field& field, const std::uint8_t* codes, std::byte* block) {
    if (field.encoding == Encoding::Base3) {
        for (int item = 0; item < field.count; ++item) {
            writeItem(field, item, codes[item], block);
        }
        return;
    }
    for (const Slice& slice : field.slices) {
        const auto [inner, middle, outer] = slice.steps;
        const unsigned mask = (1U << slice.width) - 1;
        const int shift = slice.shift;
        const std::uint8_t* code = codes + slice.firstItem;
        for (int run = 0; mask != 0 && run < middle.count * outer.count; ++run) {
            unsigned bit = slice.firstBit + run % middle.count * middle.bits + run / middle.count * outer.bits;
            for (int i = 0; i < inner.count; ++i, bit += inner.bits) {
                block[bit / 8] |= static_cast<std::byte>(((*code++ >> shift) & mask) << (bit % 8));
            }
        }
    }
}

/// Fits each group, rounds the fits to what the fields can hold, and then picks the codes for the rounded fits.
class BlockEncoder {
public:
    explicit BlockEncoder(const Format& format)
        : format_(&format), fitter_(format), groupSize_(format.groupSize()), groups_(format.blockSize / groupSize_) {}

    void encode(std::span<const float> weights, std::byte* block) {
        load(weights);
        std::fill_n(block, format_->blockBytes, std::byte{0});
        if (format_->has(Role::SubScale)) {
            storeSubScales(block);
        } else if (format_->field(Role::Scale).encoding == Encoding::F16) {
            storeHalfScale(block);
        } else {
            storeByteScales(block);
        }
        std::array<std::uint8_t, kMaxBlockSize> codes;
        for (int g = 0; g < groups_; ++g) {
            fitter_.chooseCodes(group(g), fits_[g], &codes[g * groupSize_]);
        }
        writeCodes(format_->field(Role::Code), codes.data(), block);
    }

private:
    [[nodiscard]] std::span<const float> group(int index) const {
        return std::span(weights_).subspan(index * groupSize_, groupSize_);
    }

    /// Works in units of a power of two near the largest weight, so that no square overflows or vanishes.
    void load(std::span<const float> weights) {
        std::uint32_t largest = 0;
        for (const float weight : weights) {
            largest = std::max(largest, std::bit_cast<std::uint32_t>(std::abs(weight)));
        }
        if (!std::isfinite(std::bit_cast<float>(largest))) {
            throw Error(fmt::format("the weights include NaN or infinity, which {} cannot hold", format_->name));
        }
        unit_ = std::clamp(std::bit_cast<float>(largest & 0x7F800000U), 0x1p-100F, 0x1p126F);
        const auto inverse = static_cast<float>(1 / unit_);
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights_[i] = std::clamp(weights[i] * inverse, -3.0F, 3.0F);
        }
    }

    [[nodiscard]] float scaleOf(unsigned stored) const {
        return static_cast<float>(realValue<double>(format_->field(Role::Scale).encoding, 16, stored) *
                                  format_->factor / unit_);
    }

    [[nodiscard]] LevelFit idealFit(int index) const {
        return format_->has(Role::Minimum) ? fitter_.fitScaleAndOffset(group(index), !format_->has(Role::SubMinimum))
                                           : fitter_.fitScale(group(index));
    }

    /// Stores the minimum that is `value` in working units, and returns what it became.
    float storeMinimum(double value, unsigned (*round)(double), std::byte* block) const {
        if (!format_->has(Role::Minimum)) {
            return 0;
        }
        const unsigned stored = round(value * unit_ * format_->minimumSign + 0.0);
        writeItem(format_->field(Role::Minimum), 0, stored, block);
        return static_cast<float>(halfToFloat(stored) * format_->minimumSign / unit_);
    }

    /// Stores whichever of the scale patterns from `first` to `last` serves a group best.
    void storeBestScale(int index, unsigned first, unsigned last, float offset, std::byte* block) {
        unsigned best = first;
        float leastError = std::numeric_limits<float>::infinity();
        for (unsigned stored = first; stored <= last && first != last; ++stored) {
            if (const float error = fitter_.squaredError(group(index), {scaleOf(stored), offset}); error < leastError) {
                leastError = error;
                best = stored;
            }
        }
        fits_[index] = {scaleOf(best), offset};
        writeItem(format_->field(Role::Scale), index, best, block);
    }

    void storeHalfScale(std::byte* block) {
        const LevelFit ideal = idealFit(0);
        const unsigned above = halfCovering(ideal.scale * unit_ / format_->factor);
        const unsigned below = (above & ~kHalfSignBit) == 0 ? above : above - 1;
        storeBestScale(0, below, above, storeMinimum(ideal.offset, saturatedHalf, block), block);
    }

    /// An 8-bit float is too coarse to round a fit to, so this tries those near the one that just covers the group.
    void storeByteScales(std::byte* block) {
        const bool isBareExponent = format_->field(Role::Scale).encoding == Encoding::E8M0;
        const unsigned largest = isBareExponent ? 0xFE : 0x7E;
        for (int g = 0; g < groups_; ++g) {
            const auto [least, most] = std::ranges::minmax(group(g));
            const float needed = std::max(most, -least) / fitter_.highestLevel();
            unsigned covering = 0;
            for (unsigned step = 128; step > 0; step /= 2) {
                covering += covering + step <= largest && scaleOf(covering + step - 1) < needed ? step : 0;
            }
            const unsigned last = std::min(covering + (isBareExponent ? 0 : 5), largest);
            storeBestScale(g, std::max(covering, 2U) - 2, last, 0, block);
        }
    }

    void storeSubScales(std::byte* block) {
        LevelFit extreme;
        for (int g = 0; g < groups_; ++g) {
            fits_[g] = idealFit(g);
            extreme.scale = std::abs(fits_[g].scale) > std::abs(extreme.scale) ? fits_[g].scale : extreme.scale;
            extreme.offset = std::min(extreme.offset, fits_[g].offset);
        }
        const Field& scaleField = format_->field(Role::SubScale);
        const bool hasMinimums = format_->has(Role::SubMinimum);
        const IntegerRange scales(scaleField);
        const IntegerRange minimums = hasMinimums ? IntegerRange(format_->field(Role::SubMinimum)) : IntegerRange();
        const unsigned stored = halfCovering(extreme.scale * unit_ / format_->factor / scales.longest() + 0.0);
        writeItem(format_->field(Role::Scale), 0, stored, block);
        const double offsetStep = static_cast<double>(extreme.offset) / std::max(minimums.highest, 1);
        const LevelFit step{scaleOf(stored), storeMinimum(offsetStep, halfCovering, block)};
        for (int g = 0; g < groups_; ++g) {
            const auto [scale, minimum] = roundToMultiples(g, step, scales.around(fits_[g].scale, step.scale),
                                                           minimums.around(fits_[g].offset, step.offset));
            writeItem(scaleField, g, static_cast<unsigned>(scale - scaleField.bias), block);
            if (hasMinimums) {
                writeItem(format_->field(Role::SubMinimum), g, minimum, block);
            }
        }
    }

    /// Replaces a group's fit by the best pair of multiples of `step`, and returns the multipliers.
    std::pair<int, int> roundToMultiples(int index, LevelFit step, IntegerRange scales, IntegerRange minimums) {
        std::pair best{0, 0};
        float leastError = std::numeric_limits<float>::infinity();
        for (int scale = scales.lowest; scale <= scales.highest; ++scale) {
            for (int minimum = minimums.lowest; minimum <= minimums.highest; ++minimum) {
                const LevelFit fit{step.scale * static_cast<float>(scale), step.offset * static_cast<float>(minimum)};
                const float error = fitter_.squaredError(group(index), fit);
                if (error < leastError || (error == leastError && scale == 0)) {
                    leastError = error;
                    best = {scale, minimum};
                    fits_[index] = fit;
                }
            }
        }
        return best;
    }

    const Format* format_;
    LevelFitter fitter_;
    std::ptrdiff_t groupSize_;
    std::ptrdiff_t groups_;
    double unit_ = 1;
    std::array<float, kMaxBlockSize> weights_{};
    std::array<LevelFit, kMaxGroups> fits_{};
};

template <class Convert>
void convertValues(std::span<const float> weights, std::byte* values, const Convert& convert) {
    for (const float weight : weights) {
        const auto stored = convert(weight);
        std::memcpy(values, &stored, sizeof(stored));
        values += sizeof(stored);
    }
}

void encodeValues(Encoding encoding, std::span<const float> weights, std::byte* values) {
    switch (encoding) {
        case Encoding::F16:
            convertValues(weights, values, [](float weight) { return floatToHalf(weight); });
            break;
        case Encoding::BF16:
            convertValues(weights, values, [](float weight) { return floatToBf16(weight); });
            break;
        case Encoding::F64:
            convertValues(weights, values, [](float weight) { return static_cast<double>(weight); });
            break;
        default:
            std::ranges::copy(std::as_bytes(weights), values);
    }
}

}  // namespace

bool canEncode(const Format& format) {
    return format.isPacked() ? format.codebook.empty() : format.fields[0].isFloat();
}

void encodeBlocks(const Format& format, std::span<const float> weights, std::byte* blocks) {
    if (!canEncode(format)) {
        throw Error(fmt::format("{} has no encoder: it is {}", format.name,
                                format.isPacked() ? "a codebook format" : "an integer type"));
    }
    if (!format.isPacked()) {
        encodeValues(format.fields[0].encoding, weights, blocks);
        return;
    }
    BlockEncoder encoder(format);
    for (std::int64_t block = 0; block < std::ssize(weights) / format.blockSize; ++block) {
        encoder.encode(weights.subspan(block * format.blockSize, format.blockSize), blocks + block * format.blockBytes);
    }
}

}  // namespace quantlens
