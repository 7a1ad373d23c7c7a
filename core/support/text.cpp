#include "core/support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <numeric>

#include "core/support/error.h"

namespace quantlens {
namespace {

struct Utf8Character {
    char32_t code = 0;
    /// Zero if the text does not start with a well-formed character.
    std::size_t size = 0;
};

constexpr bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

Utf8Character firstCharacter(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size == 0) {
        return {lead, 1};
    }
    if (size == 1 || size > 4 || size > text.size()) {
        return {};
    }
    char32_t code = lead & (0x7FU >> size);
    for (const char byte : text.substr(1, size - 1)) {
        if (!continuesCharacter(byte)) {
            return {};
        }
        code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    constexpr std::array<char32_t, 3> kSmallestOfSize{0x80, 0x800, 0x10000};
    const bool valid = code >= kSmallestOfSize[size - 2] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    return {code, valid ? size : 0};
}

std::string escapeControls(std::string_view text, bool keepLineFeeds) {
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        const auto [code, size] = firstCharacter(text);
        if (code == '\n') {
            result += keepLineFeeds ? "\n" : "\\n";
        } else if (size == 0 || code < 0x20 || code == 0x7F) {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        } else if ((code >= 0x80 && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
                   (code >= 0x2066 && code <= 0x2069)) {
            result += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
        } else {
            result += text.substr(0, size);
        }
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return result;
}

/// Insertions, deletions and substitutions.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t substituted = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({substituted, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string printable(std::string_view text) {
    return escapeControls(text, false);
}

std::string printableLines(std::string_view text) {
    return escapeControls(text, true);
}

std::string shortened(std::string_view text, std::size_t limit) {
    if (text.size() <= limit) {
        return std::string(text);
    }
    while (limit > 0 && continuesCharacter(text[limit])) {
        --limit;
    }
    return std::string(text.substr(0, limit)) + "…";
}

std::string quotedName(std::string_view name) {
    return fmt::format("'{}'", printable(shortened(name, 200)));
}

std::string grouped(std::uint64_t count) {
    return fmt::format("{}", fmt::group_digits(count));
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return result;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> nearNames(std::string_view text, std::span<const std::string_view> candidates,
                                        std::size_t limit) {
    // The cost of a distance is the product of the lengths, and nobody mistypes a longer name.
    constexpr std::size_t kCompared = 128;
    const std::string wanted = lowercase(trimmed(text).substr(0, kCompared));
    const std::size_t allowed = std::max<std::size_t>(2, wanted.size() / 3);
    std::vector<std::pair<std::size_t, std::size_t>> scored;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const std::string candidate = lowercase(candidates[i].substr(0, kCompared));
        // A name that holds all of the text counts as one slip, however much is left out.
        const bool holds = !wanted.empty() && candidate != wanted && candidate.find(wanted) != std::string::npos;
        const std::size_t distance = holds ? 1 : editDistance(wanted, candidate);
        if (distance <= allowed) {
            scored.emplace_back(distance, i);
        }
    }
    std::ranges::sort(scored);
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < std::min(limit, scored.size()); ++i) {
        names.push_back(candidates[scored[i].second]);
    }
    return names;
}

std::int64_t parseInteger(std::string_view text, std::int64_t minimum, std::int64_t maximum, std::string_view what) {
    std::string_view digits = trimmed(text);
    const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
    digits.remove_prefix(hexadecimal ? 2 : 0);
    std::int64_t value = 0;
    const char* end = digits.data() + digits.size();
    const auto [rest, failure] = std::from_chars(digits.data(), end, value, hexadecimal ? 16 : 10);
    if (failure != std::errc() || rest != end || value < minimum || value > maximum) {
        throw Error(
            fmt::format("{} must be a whole number from {} to {}, not {}", what, minimum, maximum, quotedName(text)));
    }
    return value;
}

}  // namespace quantlens
