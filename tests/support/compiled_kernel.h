#pragma once

#include <QProcess>

#include <filesystem>
#include <string_view>

#include "core/support/error.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

/// Builds a C file as the shared library `name` in the folder, as a user would.
inline std::filesystem::path compileKernel(const TestFolder& folder, std::string_view name,
                                           const std::filesystem::path& source, QStringList flags = {}) {
    std::filesystem::path library = folder / name;
    flags += {"-O1", "-shared", "-fPIC", source.c_str(), "-o", library.c_str(), "-lm"};
    if (QProcess::execute("cc", flags) != 0) {
        throw Error("cc could not build the kernel");
    }
    return library;
}

inline constexpr const char* kSampleKernels = QUANTLENS_SOURCE_DIR "/tests/support/sample_kernels.c";

}  // namespace quantlens::test
