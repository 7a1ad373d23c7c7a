#include "app/lessons/lesson_operands.h"

#include "core/analysis/synthetic_weight.h"
#include "core/format/encode.h"
#include "core/format/fields.h"

namespace quantlens {
namespace {

/// Whole numbers from −4 to 4, as in SKaiNET's report of a relayout for a missing kernel, so that its figures recur.
std::vector<std::int8_t> smallIntegers(std::int64_t count) {
    std::vector<std::int8_t> values(count);
    std::uint32_t state = 7;
    for (std::int8_t& value : values) {
        state = state * 1103515245U + 12345U;
        value = static_cast<std::int8_t>(static_cast<int>((state >> 16U) % 9) - 4);
    }
    return values;
}

/// Under a scale of 1, as people write test blocks by hand. An encoder would stretch them over the codes' range.
void writeAsCodes(const Format& format, std::span<const float> values, std::byte* blocks) {
    constexpr std::uint64_t kHalfOne = 0x3C00;
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        const Field& code = format.field(Role::Code);
        std::byte* block = blocks + format.bytesFor(i);
        writeItem(format.field(Role::Scale), 0, kHalfOne, block);
        writeItem(code, static_cast<int>(i % format.blockSize), static_cast<int>(values[i]) - code.bias, block);
    }
}

bool holdsSmallIntegersAsCodes(const Format& format) {
    return format.levels.empty() && !format.has(Role::Minimum) && !format.has(Role::SubScale) &&
           format.field(Role::Scale).encoding == Encoding::F16 && format.field(Role::Code).width() >= 4;
}

TensorView zeroWeight(const Format& format, const Shape& shape) {
    const HeapBytes heap = Bytes::allocate(format.bytesFor(shape.elementCount()));
    std::ranges::fill(heap.writable, std::byte{0});
    return {heap.bytes, format, shape};
}

TensorView smallIntegerWeight(const Format& format, const Shape& shape, Progress& progress) {
    const std::vector<std::int8_t> integers = smallIntegers(shape.elementCount());
    const HeapBytes heap = Bytes::allocate(format.bytesFor(shape.elementCount()));
    parallelFor(shape[0], {.progress = &progress}, [&](std::int64_t row) {
        const std::int64_t first = row * shape.columns();
        const std::vector<float> values(integers.begin() + first, integers.begin() + first + shape.columns());
        const std::span<std::byte> blocks =
            heap.writable.subspan(format.bytesFor(first), format.bytesFor(shape.columns()));
        if (holdsSmallIntegersAsCodes(format)) {
            std::ranges::fill(blocks, std::byte{0});
            writeAsCodes(format, values, blocks.data());
        } else {
            encodeBlocks(format, values, blocks.data());
        }
    });
    return {heap.bytes, format, shape};
}

}  // namespace

TensorView generateLessonWeight(const LessonWeight& spec, Progress& progress) {
    const Format& format = *spec.format;
    if (spec.values == LessonValues::Zeros) {
        return zeroWeight(format, spec.shape());
    }
    return spec.values == LessonValues::SmallIntegers && canEncode(format)
               ? smallIntegerWeight(format, spec.shape(), progress)
               : syntheticWeight(format, spec.shape());
}

ActivationSpec lessonActivation(const LessonSetup& setup) {
    ActivationSpec spec = setup.activation;
    if (setup.input == LessonInput::Ones || setup.input == LessonInput::OneHot) {
        spec.kind = setup.input == LessonInput::Ones ? ActivationKind::Ones : ActivationKind::OneHot;
    } else if (setup.input != LessonInput::Gaussian) {
        const TensorView gaussian = makeActivation(spec, setup.weight.shape());
        std::vector<float> values = gaussian.decode();
        for (std::int64_t i = 0; i < std::ssize(values); ++i) {
            const std::int64_t input = i % gaussian.columns();
            const float outlier = values[i] * (input % 97 == 5 ? 50.0F : 1.0F);
            values[i] = setup.input == LessonInput::Ramp ? static_cast<float>(input % 13) / 16 : outlier;
        }
        spec.kind = ActivationKind::Given;
        spec.given = TensorView::copyOf(values, gaussian.shape());
    }
    return spec;
}

}  // namespace quantlens
