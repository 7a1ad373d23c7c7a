#include "core/io/byte_order.h"

#include <algorithm>
#include <vector>

namespace quantlens {
namespace {

struct BlockWord {
    int first;
    int size;
};

/// The parts of a block that ggml loads as numbers wider than a byte: its floats, and two members of packed bits.
std::vector<BlockWord> wordsOf(const Format& format) {
    std::vector<BlockWord> words;
    for (const Field& field : format.fields) {
        for (const Slice& slice : field.slices) {
            const int bits = slice.width * slice.itemCount();
            const bool isNumber = slice.width > 8;
            const bool isFifthBits = slice.name == "qh" && slice.width == 1 && bits == 32;
            if (isNumber || isFifthBits || slice.name == "scales_h") {
                words.push_back({slice.firstBit / 8, bits / 8});
            }
        }
    }
    return words;
}

}  // namespace

bool canSwapBytes(const Format& format) {
    return format.codebook.empty();
}

void swapBytes(const Format& format, std::span<std::byte> blocks) {
    const std::vector<BlockWord> words = wordsOf(format);
    for (; !blocks.empty(); blocks = blocks.subspan(format.blockBytes)) {
        for (const auto [first, size] : words) {
            std::ranges::reverse(blocks.subspan(first, size));
        }
    }
}

void appendLittleEndian(std::string& bytes, std::uint64_t value, int size) {
    bytes.append(reinterpret_cast<const char*>(&value), size);
}

}  // namespace quantlens
