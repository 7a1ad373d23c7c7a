#include "core/support/json_text.h"

#include <nlohmann/json.hpp>

namespace quantlens {

std::string jsonText(const Json& value) {
    return value.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace quantlens
