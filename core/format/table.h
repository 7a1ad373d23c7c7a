#pragma once

#include <span>
#include <string_view>

#include "core/format/format.h"

namespace quantlens {

/// Every format, packed ones first. A format of the table is identified by its address.
std::span<const Format* const> allFormats();

/// Ignores case. Throws an Error that lists the formats if there is no such name.
const Format& formatNamed(std::string_view name);

/// Null if the id is unknown, or is not that of a weight format.
const Format* formatOfGgmlType(std::int64_t id);

const Format& float32Format();

}  // namespace quantlens
