#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/io/model.h"
#include "core/io/output_file.h"

namespace quantlens {

/// The most dimensions that ggml takes.
inline constexpr int kGgmlRank = 4;

struct GgufTensor {
    std::string name;
    /// In any layout. The file holds it in canonical order.
    TensorView view;
    /// The format to quantize it to while it is written. Null keeps its own, bit for bit.
    const Format* format = nullptr;
};

/// The name itself if ggml and gguf-py both take it, and otherwise its last characters after a hash of all of it.
std::string ggufName(std::string_view name);

/// Writes a little-endian GGUF of version 3, a few rows at a time. The caller commits the file.
/// If `source` is given, its metadata is carried over, but for the keys that ggml would refuse, which are returned.
/// Throws an Error for a tensor that ggml would refuse.
std::vector<std::string> writeGguf(OutputFile& output, std::span<const GgufTensor> tensors,
                                   const Model* source = nullptr, Parallelism parallelism = {});

}  // namespace quantlens
