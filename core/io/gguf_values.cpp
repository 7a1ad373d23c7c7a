#include "core/io/gguf_values.h"

#include <fmt/format.h>

#include <bit>

#include "core/io/byte_order.h"
#include "core/io/header_limits.h"
#include "core/io/model_contents.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

struct GgufTypeTraits {
    std::string_view name;
    /// The least that a value takes: for a string its length, and for an array its type and count.
    int size;
    bool isSigned = false;
};

constexpr std::array<GgufTypeTraits, 13> kGgufTypes{{
    {"u8", 1},
    {"i8", 1, true},
    {"u16", 2},
    {"i16", 2, true},
    {"u32", 4},
    {"i32", 4, true},
    {"f32", 4},
    {"bool", 1},
    {"string", 8},
    {"array", 12},
    {"u64", 8},
    {"i64", 8, true},
    {"f64", 8},
}};

constexpr const GgufTypeTraits& traitsOf(GgufType type) {
    return kGgufTypes[static_cast<std::size_t>(type)];
}

struct GgufArray {
    GgufType type;
    std::uint64_t count;
};

GgufType readGgufType(HeaderCursor& cursor) {
    const std::uint64_t id = cursor.number(4);
    if (id >= kGgufTypes.size()) {
        refuseFile(cursor.file(),
                   fmt::format("is malformed: the metadata at byte {} has the unknown type {}", cursor.position(), id));
    }
    return static_cast<GgufType>(id);
}

GgufArray readArrayHead(HeaderCursor& cursor) {
    const GgufArray array{readGgufType(cursor), cursor.number(8)};
    cursor.expect(array.count, traitsOf(array.type).size);
    return array;
}

std::string_view readGgufString(HeaderCursor& cursor) {
    return cursor.take(cursor.number(8));
}

/// `depth` counts the arrays around the values.
void skipValues(HeaderCursor& cursor, GgufArray values, int depth) {  // NOLINT(misc-no-recursion): depth is limited
    if (values.type == GgufType::String) {
        for (std::uint64_t i = 0; i < values.count; ++i) {
            readGgufString(cursor);
        }
    } else if (values.type == GgufType::Array) {
        for (std::uint64_t i = 0; i < values.count; ++i) {
            checkLimit(cursor.file(), "the nesting of an array", depth + 1, kMaxNesting);
            skipValues(cursor, readArrayHead(cursor), depth + 1);
        }
    } else {
        cursor.take(values.count * traitsOf(values.type).size);
    }
}

std::int64_t signExtended(std::uint64_t bits, GgufType type) {
    const int unused = traitsOf(type).isSigned ? 64 - 8 * traitsOf(type).size : 0;
    return static_cast<std::int64_t>(bits << unused) >> unused;
}

std::string scalarText(HeaderCursor& cursor, GgufType type, std::size_t stringLimit) {
    if (type == GgufType::String) {
        return shortened(readGgufString(cursor), stringLimit);
    }
    const std::uint64_t bits = cursor.number(traitsOf(type).size);
    switch (type) {
        case GgufType::F32:
            return fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        case GgufType::F64:
            return fmt::to_string(std::bit_cast<double>(bits));
        case GgufType::Bool:
            return bits > 1 ? fmt::format("invalid ({})", bits) : fmt::to_string(bits == 1);
        case GgufType::U64:
            return fmt::to_string(bits);
        default:
            return fmt::to_string(signExtended(bits, type));
    }
}

/// Appends an array's first items. The cursor is a copy, since the rest need not be walked.
void appendPreview(std::string& text, HeaderCursor cursor, int depth) {  // NOLINT(misc-no-recursion): as above
    constexpr std::size_t kPreviewBytes = 120;
    const GgufArray array = readArrayHead(cursor);
    text += '[';
    for (std::uint64_t i = 0; i < array.count; ++i) {
        text += i > 0 ? ", " : "";
        if (text.size() > kPreviewBytes) {
            text += "…";
            break;
        }
        if (array.type == GgufType::Array) {
            appendPreview(text, cursor, depth + 1);
            skipValues(cursor, {array.type, 1}, depth + 1);
        } else {
            const std::string_view quote = array.type == GgufType::String ? "\"" : "";
            text += fmt::format("{0}{1}{0}", quote, scalarText(cursor, array.type, kPreviewBytes));
        }
    }
    text += ']';
}

std::string valueText(HeaderCursor cursor, GgufType type) {
    if (type != GgufType::Array) {
        return scalarText(cursor, type, kShownStringBytes);
    }
    std::string text;
    appendPreview(text, cursor, 0);
    return text;
}

}  // namespace

GgufKey readGgufKey(HeaderCursor& cursor) {
    const std::uint64_t length = cursor.number(8);
    checkLimit(cursor.file(), "the string length of a metadata key", length, kMaxKeyBytes);
    GgufKey key{std::string(cursor.take(length)), readGgufType(cursor), cursor.position()};
    skipValues(cursor, {key.type, 1}, 0);
    return key;
}

std::optional<std::int64_t> ggufInteger(const ModelFile& file, const GgufKey& key) {
    if (key.type > GgufType::I32 && key.type != GgufType::U64 && key.type != GgufType::I64) {
        return std::nullopt;
    }
    return signExtended(HeaderCursor(file, key.offset).number(traitsOf(key.type).size), key.type);
}

MetadataEntry describeGgufValue(const ModelFile& file, const GgufKey& key) {
    HeaderCursor cursor(file, key.offset);
    MetadataEntry entry{key.name, std::string(traitsOf(key.type).name), valueText(cursor, key.type)};
    if (key.type == GgufType::Array) {
        const GgufArray array = readArrayHead(cursor);
        entry.type = fmt::format("array of {}", traitsOf(array.type).name);
        entry.items = static_cast<std::int64_t>(array.count);
    }
    return entry;
}

std::vector<std::string> ggufArrayItems(const ModelFile& file, const GgufKey& key, std::int64_t first,
                                        std::int64_t count) {
    std::vector<std::string> items;
    if (key.type != GgufType::Array || first < 0) {
        return items;
    }
    HeaderCursor cursor(file, key.offset);
    const GgufArray array = readArrayHead(cursor);
    const std::uint64_t skipped = std::min<std::uint64_t>(first, array.count);
    skipValues(cursor, {array.type, skipped}, 1);
    while (std::ssize(items) < count && items.size() < array.count - skipped) {
        items.push_back(valueText(cursor, array.type));
        skipValues(cursor, {array.type, 1}, 1);
    }
    return items;
}

std::string encodeGgufValue(const ModelFile& file, const GgufKey& key) {
    HeaderCursor cursor(file, key.offset);
    std::string bytes;
    appendLittleEndian(bytes, static_cast<std::uint64_t>(key.type), 4);
    GgufArray values{key.type, 1};
    if (key.type == GgufType::Array) {
        values = readArrayHead(cursor);
        appendLittleEndian(bytes, static_cast<std::uint64_t>(values.type), 4);
        appendLittleEndian(bytes, values.count, 8);
    }
    if (values.type == GgufType::Array) {
        return {};
    }
    for (std::uint64_t i = 0; i < values.count; ++i) {
        if (values.type == GgufType::String) {
            appendGgufString(bytes, readGgufString(cursor));
        } else {
            appendLittleEndian(bytes, cursor.number(traitsOf(values.type).size), traitsOf(values.type).size);
        }
    }
    return bytes;
}

void appendGgufString(std::string& bytes, std::string_view text) {
    appendLittleEndian(bytes, text.size(), 8);
    bytes += text;
}

}  // namespace quantlens
