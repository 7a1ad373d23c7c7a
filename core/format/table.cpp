#include "core/format/table.h"

#include <algorithm>

#include "core/format/descriptions.h"
#include "core/support/names.h"

namespace quantlens {

std::span<const Format* const> allFormats() {
    return describe::kTable;
}

const Format& formatNamed(std::string_view name) {
    std::array<std::string_view, describe::kTable.size()> names;
    std::ranges::transform(describe::kTable, names.begin(), &Format::name);
    return *describe::kTable[indexOfName(names, name, "format")];
}

const Format* formatOfGgmlType(std::int64_t id) {
    const auto* found = std::ranges::find(describe::kTable, id, &Format::ggmlType);
    return found == describe::kTable.end() ? nullptr : *found;
}

const Format& float32Format() {
    return describe::kF32;
}

}  // namespace quantlens
