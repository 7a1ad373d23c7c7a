#pragma once

#include <cstddef>
#include <cstdint>

#include "core/io/model.h"

namespace quantlens::test {

/// The fuzzer's own buffer as a file, so that ASan sees a read past its end. Its folder does not exist.
ModelFile fuzzedFile(const char* name, const std::uint8_t* data, std::size_t size);

/// Opens the file and does what a user can do with it. Whatever it lists as readable must then decode with no Error.
void exerciseModel(const ModelFile& file);

}  // namespace quantlens::test
