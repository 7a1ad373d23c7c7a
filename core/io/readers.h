#pragma once

#include "core/io/model_contents.h"

/// One reader for each kind of file. They read headers only, and throw an Error that names the file and the cause.
namespace quantlens {

inline constexpr std::string_view kGgufMagic = "GGUF";
inline constexpr std::string_view kNpyMagic = "\x93NUMPY";
inline constexpr std::int64_t kDefaultGgufAlignment = 32;

/// Picks the reader by the file's first bytes, and calls any other file what it is.
ModelContents readAnyFile(const ModelFile& file);
/// Throws an Error that says what the file is, such as a Git LFS pointer, or else `otherwise`.
[[noreturn]] void refuseUnknownFile(const ModelFile& file, std::string_view otherwise);
bool looksLikeSafetensors(const ModelFile& file);

/// This file alone.
ModelContents readGguf(const ModelFile& opened);
/// With the other shards of its model, if it is one.
ModelContents readGgufShards(const ModelFile& file);

ModelContents readSafetensors(const ModelFile& file);
ModelContents readSafetensorsIndex(const ModelFile& file);

ModelContents readNpy(const ModelFile& file);
ModelContents readRawDump(const ModelFile& file, const RawDump& dump);

}  // namespace quantlens
