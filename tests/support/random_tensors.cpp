#include "tests/support/random_tensors.h"

#include <algorithm>
#include <cmath>

#include "core/format/encode.h"
#include "core/format/fields.h"
#include "core/format/small_floats.h"

namespace quantlens::test {
namespace {

Xorshift generatorFor(std::uint64_t seed) {
    return Xorshift((seed * 0x9E3779B97F4A7C15ULL + 0xD1B54A32D192ED03ULL) | 1U);
}

/// An upper bound on the size of the integers in a field, or 1 if the format has no such field.
float reachOf(const Format& format, Role role) {
    if (!format.has(role)) {
        return 1;
    }
    if (role == Role::Code && !format.levels.empty()) {
        const auto [lowest, highest] = std::ranges::minmax(format.levels);
        return static_cast<float>(std::max<int>(-lowest, highest));
    }
    const Field& field = format.field(role);
    const int count = field.encoding == Encoding::Base3 ? 2 : 1 << field.width();
    const int reach = count * std::abs(field.multiplier);
    return static_cast<float>(field.encoding == Encoding::Signed || field.bias < 0 ? reach / 2 : reach);
}

void writeScale(const Field& field, int item, float size, Xorshift& random, std::byte* block) {
    const float value = size * (0.5F + 1.5F * random.unit());
    std::uint64_t stored = 0;
    if (field.encoding == Encoding::E8M0) {
        stored = std::bit_cast<std::uint32_t>(value) >> 23U;
    } else if (field.encoding == Encoding::UE4M3) {
        stored = floatToHalf(value / 256) >> 7U;
    } else {
        stored = floatToHalf(random.unit() < 0.25F ? -value : value);
    }
    writeItem(field, item, stored, block);
}

void randomizeScales(const Format& format, std::span<std::byte> blocks, Xorshift& random) {
    const float size = 1 / (format.factor * reachOf(format, Role::Code) * reachOf(format, Role::SubScale));
    const float minimumSize = 0.5F / reachOf(format, Role::SubMinimum);
    const Field& scale = format.field(Role::Scale);
    for (std::size_t first = 0; first < blocks.size(); first += format.blockBytes) {
        for (int item = 0; item < scale.count; ++item) {
            writeScale(scale, item, size, random, &blocks[first]);
        }
        if (format.has(Role::Minimum)) {
            writeScale(format.field(Role::Minimum), 0, minimumSize, random, &blocks[first]);
        }
    }
}

}  // namespace

std::uint64_t Xorshift::next() {
    state_ ^= state_ >> 12U;
    state_ ^= state_ << 25U;
    state_ ^= state_ >> 27U;
    return state_ * 0x2545F4914F6CDD1DULL;
}

float Xorshift::gaussian() {
    int sum = 0;
    for (int draw = 0; draw < 3; ++draw) {
        const std::uint64_t bits = next();
        sum +=
            static_cast<int>((bits & 0xFFFFU) + ((bits >> 16U) & 0xFFFFU) + ((bits >> 32U) & 0xFFFFU) + (bits >> 48U));
    }
    // The odd factor fills the mantissa, so that products with these values have to round.
    return static_cast<float>(sum - 6 * 0xFFFF) * (1.0F / 65535.0F);
}

std::vector<float> gaussianValues(std::int64_t count, std::uint64_t seed) {
    Xorshift random = generatorFor(seed);
    std::vector<float> values(count);
    std::ranges::generate(values, [&] { return random.gaussian(); });
    return values;
}

TensorView randomActivation(const Shape& shape, std::uint64_t seed) {
    return TensorView::copyOf(gaussianValues(shape.elementCount(), ~seed), shape);
}

TensorView randomWeight(const Format& format, const Shape& shape, std::uint64_t seed) {
    if (!format.isPacked() && canEncode(format)) {
        return encodedWeight(format, gaussianValues(shape.elementCount(), seed), shape);
    }
    Xorshift random = generatorFor(seed);
    const HeapBytes memory = Bytes::allocate(format.bytesFor(shape.elementCount()));
    std::ranges::generate(memory.writable, [&] { return random.nextByte(); });
    if (format.isPacked()) {
        randomizeScales(format, memory.writable, random);
    }
    return {memory.bytes, format, shape};
}

TensorView encodedWeight(const Format& format, std::span<const float> values, const Shape& shape) {
    const HeapBytes memory = Bytes::allocate(format.bytesFor(std::ssize(values)));
    encodeBlocks(format, values, memory.writable.data());
    return {memory.bytes, format, shape};
}

std::vector<std::byte> bytesOf(const TensorView& view) {
    std::vector<std::byte> copy(view.storage().bytes().size());
    view.storage().bytes().copyInto(0, copy);
    return copy;
}

}  // namespace quantlens::test
