#pragma once

#include <QString>

#include <string_view>

namespace quantlens {

/// The library's text is UTF-8.
QString toQString(std::string_view text);

}  // namespace quantlens
