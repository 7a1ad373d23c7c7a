#include "tests/support/pinned_file.h"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace quantlens::test {

std::string differenceFromPinned(const std::string& relativePath, const std::string& text) {
    const std::string path = fmt::format("{}/{}", QUANTLENS_SOURCE_DIR, relativePath);
    if (std::getenv("QUANTLENS_UPDATE_PINNED") != nullptr) {
        std::ofstream(path) << text;
    }
    std::ifstream pinnedLines(path);
    std::istringstream computedLines(text);
    for (int line = 1; pinnedLines || computedLines; ++line) {
        std::string pinned;
        std::string computed;
        std::getline(pinnedLines, pinned);
        std::getline(computedLines, computed);
        if (pinned != computed) {
            return fmt::format("{}:{} is \"{}\", not \"{}\". If that is meant, rerun with QUANTLENS_UPDATE_PINNED=1",
                               relativePath, line, pinned, computed);
        }
    }
    return {};
}

}  // namespace quantlens::test
