#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace quantlens {

/// Keys print in the order in which they were added.
using Json = nlohmann::ordered_json;

/// Null for an empty text.
Json textOrNull(const std::string& text);

/// Indented, and ended by a line feed. It is all ASCII, so that no name can steer a terminal. Invalid UTF-8 is
/// replaced, and a number that is not finite is null.
std::string jsonText(const Json& value);

}  // namespace quantlens
