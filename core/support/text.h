#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace quantlens {

/// Valid UTF-8 that cannot steer a terminal or break a line: control characters, direction overrides and stray bytes
/// become escapes such as \x1b.
std::string printable(std::string_view text);

/// The same for text of several lines, whose line feeds stay.
std::string printableLines(std::string_view text);

/// At most `limit` bytes of the text, cut between characters, with an ellipsis if any are left out.
std::string shortened(std::string_view text, std::size_t limit);

/// A name from a file or a user as a message shows it: in quotes, printable and not too long.
std::string quotedName(std::string_view name);

/// A count or a size, such as "221,904", whatever the locale. Positions and dimensions stay plain, since people paste
/// them into other commands.
std::string grouped(std::uint64_t count);

/// Such as "1 block" or "1,024 blocks".
std::string counted(std::uint64_t count, std::string_view noun);

/// ASCII letters only, whatever the locale.
std::string lowercase(std::string_view text);

std::string_view trimmed(std::string_view text);

/// Up to `limit` candidates that `text` could be a slip for, nearest first.
std::vector<std::string_view> nearNames(std::string_view text, std::span<const std::string_view> candidates,
                                        std::size_t limit = 3);

/// A whole decimal or 0x number in [minimum, maximum]. `what` names it in the Error, such as "--rows".
std::int64_t parseInteger(std::string_view text, std::int64_t minimum, std::int64_t maximum, std::string_view what);

}  // namespace quantlens
