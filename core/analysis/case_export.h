#pragma once

#include <filesystem>
#include <string>

#include "core/analysis/run.h"

namespace quantlens {

/// Writes weight.gguf, x.npy, y.npy and expected.npy into `folder`, which is made if need be, and returns the command
/// that replays the case. Throws an Error, and writes nothing, if one of those files exists.
std::string exportCase(const GroundTruth& truth, const Run& run, const std::filesystem::path& folder);

}  // namespace quantlens
