#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "core/io/model.h"

namespace quantlens {

struct JsonValue {
    enum class Kind : std::uint8_t { Object, Array, String, Count, Other };

    Kind kind = Kind::Other;
    /// A string itself, or any other scalar as it is written.
    std::string_view text;
    /// For Kind::Count, which is an integer from zero up.
    std::uint64_t count = 0;
};

/// `keys` lead to the value from the root, with an empty one for each array on the way.
using JsonVisitor = std::function<void(std::span<const std::string> keys, const JsonValue& value)>;

/// Visits each value of a JSON text in the file, containers before what they hold. It builds no tree, which for a
/// hostile header would take many times its size.
void walkJson(const ModelFile& file, std::string_view text, const JsonVisitor& visit);

}  // namespace quantlens
