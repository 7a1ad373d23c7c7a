#pragma once

#include <string>

namespace quantlens::test {

/// The first line at which a file of the source tree differs from `text`, in words, or nothing if they are equal.
/// With QUANTLENS_UPDATE_PINNED set in the environment, it first rewrites the file.
std::string differenceFromPinned(const std::string& relativePath, const std::string& text);

}  // namespace quantlens::test
