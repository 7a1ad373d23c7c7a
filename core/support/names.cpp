#include "core/support/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/support/error.h"

namespace quantlens {

std::size_t indexOfName(std::span<const std::string_view> names, std::string_view text, std::string_view what) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (std::ranges::equal(names[i], text,
                               [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); })) {
            return i;
        }
    }
    throw Error(fmt::format("unknown {} '{}'; choose from {}", what, text, fmt::join(names, ", ")));
}

}  // namespace quantlens
