#include "core/support/json_text.h"

#include <nlohmann/json.hpp>

namespace quantlens {

Json textOrNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

std::string jsonText(const Json& value) {
    return value.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace quantlens
