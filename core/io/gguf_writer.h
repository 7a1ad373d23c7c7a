#pragma once

#include <span>
#include <string>

#include "core/io/model.h"
#include "core/io/output_file.h"

namespace quantlens {

struct GgufTensor {
    std::string name;
    /// In any layout. The file holds it in canonical order.
    TensorView view;
    /// The format to quantize it to while it is written. Null keeps its own, bit for bit.
    const Format* format = nullptr;
};

/// Writes a little-endian GGUF of version 3, a few rows at a time. The caller commits the file.
/// If `source` is given, its metadata is carried over. Throws an Error for a tensor that ggml would refuse.
void writeGguf(OutputFile& output, std::span<const GgufTensor> tensors, const Model* source = nullptr,
               Parallelism parallelism = {});

}  // namespace quantlens
