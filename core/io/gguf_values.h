#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/io/header_cursor.h"

/// The values of GGUF metadata. They stay in the file, and each use reads them again with every size checked.
namespace quantlens {

/// In the order of the specification's ids.
enum class GgufType : std::uint8_t { U8, I8, U16, I16, U32, I32, F32, Bool, String, Array, U64, I64, F64 };

struct GgufKey {
    std::string name;
    GgufType type = GgufType::U8;
    /// Of its value.
    std::int64_t offset = 0;
};

/// Reads a key, and steps over its value.
GgufKey readGgufKey(HeaderCursor& cursor);

/// Empty unless the value is an integer.
std::optional<std::int64_t> ggufInteger(const ModelFile& file, const GgufKey& key);

MetadataEntry describeGgufValue(const ModelFile& file, const GgufKey& key);
std::vector<std::string> ggufArrayItems(const ModelFile& file, const GgufKey& key, std::int64_t first,
                                        std::int64_t count);

/// The type and the value as a little-endian file holds them. Empty for an array of arrays, which ggml refuses.
std::string encodeGgufValue(const ModelFile& file, const GgufKey& key);

void appendGgufString(std::string& bytes, std::string_view text);

}  // namespace quantlens
