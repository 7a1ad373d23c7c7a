#pragma once

#include <QTest>

#include <filesystem>

namespace quantlens::test {

/// A file among the cases with outside answers, which are kept beside the checkout and not in it.
inline std::filesystem::path casePath(const std::filesystem::path& relative) {
    return std::filesystem::path(QUANTLENS_SOURCE_DIR) / ".." / "shared" / "cases" / relative;
}

}  // namespace quantlens::test

#define SKIP_WITHOUT_CASES()                                        \
    if (!std::filesystem::exists(quantlens::test::casePath("."))) { \
        QSKIP("../shared/cases is absent");                         \
    }
