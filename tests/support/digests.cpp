#include "tests/support/digests.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/dispatch/bridge.h"
#include "core/dispatch/matmul.h"
#include "core/format/encode.h"
#include "core/format/fields.h"
#include "core/format/small_floats.h"
#include "core/format/table.h"
#include "tests/support/random_tensors.h"

namespace quantlens::test {
namespace {

constexpr std::uint64_t kDecodeSeed = 0x5EED0001;
constexpr std::uint64_t kMatmulSeed = 0x5EED0002;
constexpr std::uint64_t kTransposeSeed = 0x5EED0003;

std::uint16_t truncatedHalf(float value) {
    const std::uint16_t half = floatToHalf(value);
    return std::abs(halfToFloat(half)) > std::abs(value) ? half - 1 : half;
}

/// Four rows of three blocks. SKaiNET's recipe covers the formats with one f16 scale.
TensorView goldenWeight(const Format& format, std::uint64_t seed) {
    const Shape shape{4, format.isPacked() ? 3 * format.blockSize : 99};
    if (!format.isPacked() || format.field(Role::Scale).encoding != Encoding::F16) {
        return randomWeight(format, shape, seed);
    }
    Xorshift random(seed);
    const HeapBytes memory = Bytes::allocate(format.bytesFor(shape.elementCount()));
    for (std::size_t first = 0; first < memory.writable.size(); first += format.blockBytes) {
        const std::span<std::byte> block = memory.writable.subspan(first, format.blockBytes);
        std::ranges::generate(block, [&] { return random.nextByte(); });
        const float d = 0.045F * random.unit() + 0.005F;
        const float dmin = 0.02F * random.unit() + 0.005F;
        const float m = 0.5F * random.signedUnit();
        writeItem(format.field(Role::Scale), 0, truncatedHalf(d), block.data());
        if (format.has(Role::Minimum)) {
            writeItem(format.field(Role::Minimum), 0, truncatedHalf(format.has(Role::SubMinimum) ? dmin : m),
                      block.data());
        }
    }
    return {memory.bytes, format, shape};
}

TensorView goldenActivation(std::int64_t in) {
    Xorshift random(kMatmulSeed + 100);
    std::vector<float> values(3 * in);
    std::ranges::generate(values, [&] { return random.signedUnit(); });
    return TensorView::copyOf(values, {3, in});
}

}  // namespace

std::string digestOf(std::span<const float> values) {
    std::uint64_t hash = 0xCBF29CE484222325ULL;
    for (const std::byte byte : std::as_bytes(values)) {
        hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3ULL;
    }
    std::string text = fmt::format("n={} fnv={:016x} head=", values.size(), hash);
    for (std::size_t i = 0; i < std::min<std::size_t>(4, values.size()); ++i) {
        text += fmt::format("{}{:08x}", i == 0 ? "" : ",", std::bit_cast<std::uint32_t>(values[i]));
    }
    return text;
}

std::string scalarMatmulDigest(const TensorView& x, const TensorView& weight) {
    const std::vector<Kernel>& kernels = providerNamed("scalar").kernels;
    const Kernel& kernel =
        *std::ranges::find(kernels, KernelKey::matmul(weight.format(), weight.order()), &Kernel::key);
    std::vector<float> y(x.rows() * weight.rows());
    const KernelCall call{
        addressWeight(kernel, weight).value(), x.floats().data(), y.data(), x.rows(), weight.rows(), weight.columns()};
    kernel.function(call, {0, call.rows, 0, call.out}, Bytes::allocate(kScratchBytes).writable.data());
    return digestOf(y);
}

std::string dispatchedDigest(const TensorView& x, const TensorView& weight) {
    return digestOf(matmul(x, weight, {.provider = "scalar", .strict = true, .mode = DispatchMode::Registry}).floats());
}

Digests computeDigests(BlockOrder order) {
    Digests digests;
    for (const Format* format : allFormats()) {
        if (!hasKernels(*format)) {
            continue;
        }
        const auto record = [&](std::string_view kind, std::string digest) {
            digests[fmt::format("{}/{}", kind, format->name)] = std::move(digest);
        };
        const TensorView weight = goldenWeight(*format, kMatmulSeed).prepack(order);
        const TensorView x = goldenActivation(weight.columns());
        record("decode", digestOf(goldenWeight(*format, kDecodeSeed).prepack(order).decode()));
        record("transpose", digestOf(goldenWeight(*format, kTransposeSeed).prepack(order).transpose().decode()));
        record("scalar-matmul", scalarMatmulDigest(x, weight));
        record("dispatch-bridge", dispatchedDigest(x.narrow(0, 0, 1), weight));
        if (canEncode(*format)) {
            record("encode", digestOf(encodedWeight(*format, x.floats(), x.shape()).prepack(order).decode()));
        }
    }
    return digests;
}

TensorView smallCodeWeight(std::int64_t out, std::int64_t in) {
    const Format& format = formatNamed("Q8_0");
    const HeapBytes memory = Bytes::allocate(format.bytesFor(out * in));
    std::ranges::fill(memory.writable, std::byte{0});
    std::uint32_t state = 7;
    for (std::int64_t element = 0; element < out * in; ++element) {
        std::byte* block = &memory.writable[format.bytesFor(element)];
        state = state * 1103515245U + 12345U;
        writeItem(format.field(Role::Scale), 0, floatToHalf(1), block);
        writeItem(format.field(Role::Code), static_cast<int>(element % format.blockSize), (state >> 16U) % 9 - 4,
                  block);
    }
    return {memory.bytes, format, {out, in}};
}

TensorView rampActivation(std::int64_t in) {
    std::vector<float> values(in);
    for (std::int64_t i = 0; i < in; ++i) {
        values[i] = static_cast<float>(i % 13) / 16;
    }
    return TensorView::copyOf(values, {in});
}

std::string digestsText(const Digests& digests) {
    std::string text;
    for (const auto& [name, digest] : digests) {
        text += fmt::format("{} {}\n", name, digest);
    }
    return text;
}

}  // namespace quantlens::test
