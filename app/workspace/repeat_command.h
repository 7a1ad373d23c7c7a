#pragma once

#include <filesystem>
#include <string>

#include "app/workspace/run_record.h"

namespace quantlens {

/// The command line that repeats a run on this machine. Operands that are in no file, such as the sample's weights,
/// are first saved in `cacheFolder`. Throws an Error if that fails.
std::string repeatCommand(const RunRecord& record, const std::filesystem::path& cacheFolder);

/// The same for other people: it names files without their folders, and writes nothing.
std::string publicRepeatCommand(const RunRecord& record);

}  // namespace quantlens
