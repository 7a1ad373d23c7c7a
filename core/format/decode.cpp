#include "core/format/decode.h"

#include <utility>

#include "core/format/descriptions.h"
#include "core/format/interpreter.h"

// Compiles the interpreter once for each format of the table, and leaves any other description to be interpreted.
namespace quantlens {
namespace {

struct CompiledDecoder {
    const Format* format = nullptr;
    void (*unpack)(const std::byte*, UnpackedBlock&) = nullptr;
    void (*decode)(const std::byte*, std::span<float>, std::int64_t) = nullptr;
    decltype(decode) decodeWide = nullptr;
};

template <const Format& F>
constexpr auto kSpelledEntries = [] {
    constexpr int kEntrySize = F.codebook.empty() ? 1 : F.blockSize / F.field(Role::Code).count;
    std::array<std::int16_t, F.codebook.empty() ? F.levels.size() : F.codebook.size() * kEntrySize> levels{};
    for (int i = 0; i < std::ssize(levels); ++i) {
        levels[i] = interpreter::selectedLevel(F, i / kEntrySize, i % kEntrySize);
    }
    return levels;
}();

template <const Format& F>
constexpr interpreter::DecodePlan kDecodePlan(F, kSpelledEntries<F>);

template <const Format& F>
[[gnu::flatten]] void unpackCompiled(const std::byte* block, UnpackedBlock& unpacked) {
    if constexpr (F.isPacked()) {
        interpreter::unpack(kDecodePlan<F>, block, unpacked);
    }
}

template <const Format& F>
[[gnu::flatten]] void decodeCompiled(const std::byte* blocks, std::span<float> weights, std::int64_t stride) {
    interpreter::decode(kDecodePlan<F>, blocks, weights, stride);
}

// The same source again with twice the vector width, where a CPU may have it. It gives the same bits.
#ifdef __x86_64__
template <const Format& F>
[[gnu::flatten, gnu::target("avx2")]] void decodeCompiledWide(const std::byte* blocks, std::span<float> weights,
                                                              std::int64_t stride) {
    interpreter::decode(kDecodePlan<F>, blocks, weights, stride);
}

bool hasWideDecoders() {
    return __builtin_cpu_supports("avx2");
}
#else
template <const Format& F>
constexpr auto decodeCompiledWide = decodeCompiled<F>;

bool hasWideDecoders() {
    return false;
}
#endif

constexpr int kTypeIdLimit = 64;

constexpr auto kDecodersByTypeId = []<std::size_t... Index>(std::index_sequence<Index...>) {
    using describe::kTable;
    std::array<CompiledDecoder, kTypeIdLimit> decoders{};
    ((decoders[kTable[Index]->ggmlType] = {kTable[Index], unpackCompiled<*kTable[Index]>,
                                           decodeCompiled<*kTable[Index]>, decodeCompiledWide<*kTable[Index]>}),
     ...);
    return decoders;
}(std::make_index_sequence<describe::kTable.size()>());

const CompiledDecoder* compiledDecoder(const Format& format) {
    const CompiledDecoder& decoder = kDecodersByTypeId[static_cast<unsigned>(format.ggmlType) % kTypeIdLimit];
    return decoder.format == &format ? &decoder : nullptr;
}

}  // namespace

void unpackBlock(const Format& format, const std::byte* block, UnpackedBlock& unpacked) {
    if (const CompiledDecoder* decoder = compiledDecoder(format)) {
        decoder->unpack(block, unpacked);
    } else {
        interpreter::unpack(interpreter::DecodePlan(format), block, unpacked);
    }
}

void expandBlock(const Format& format, const UnpackedBlock& unpacked, float* weights) {
    interpreter::expand(interpreter::DecodePlan(format), unpacked, weights);
}

void decodeBlocks(const Format& format, const std::byte* blocks, std::span<float> weights, std::int64_t stride) {
    stride = stride == 0 ? format.blockBytes : stride;
    if (const CompiledDecoder* decoder = compiledDecoder(format)) {
        (hasWideDecoders() ? decoder->decodeWide : decoder->decode)(blocks, weights, stride);
    } else {
        interpreter::decode(interpreter::DecodePlan(format), blocks, weights, stride);
    }
}

}  // namespace quantlens
