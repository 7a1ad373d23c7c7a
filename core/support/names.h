#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace quantlens {

/// One row of an enum's table of user-facing names.
template <class Enum>
struct Named {
    Enum value;
    std::string_view name;
};

template <class Enum, std::size_t Count>
constexpr std::string_view nameIn(const std::array<Named<Enum>, Count>& table, Enum value) {
    for (const Named<Enum>& row : table) {
        if (row.value == value) {
            return row.name;
        }
    }
    return {};
}

/// The position of `text` among `names`, ignoring case. Throws an Error that lists the names if it is not there.
std::size_t indexOfName(std::span<const std::string_view> names, std::string_view text, std::string_view what);

/// `what` is the word for the enum in the error message, such as "block order".
template <class Enum, std::size_t Count>
Enum parseName(const std::array<Named<Enum>, Count>& table, std::string_view text, std::string_view what) {
    std::array<std::string_view, Count> names;
    for (std::size_t i = 0; i < Count; ++i) {
        names[i] = table[i].name;
    }
    return table[indexOfName(names, text, what)].value;
}

}  // namespace quantlens
