#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/io/output_file.h"
#include "core/tensor/tensor_view.h"

/// Activations and outputs, in and out.
namespace quantlens {

/// Whether the file starts as an npy file does. If not, `readArray` needs a shape.
bool isNpyFile(const std::filesystem::path& path);

/// An npy file of any float or signed integer type, order and endianness, or else little-endian raw float32 of
/// `rawShape`. The result is contiguous float32 on the heap, so `floats()` works and the file may change afterwards.
TensorView readArray(const std::filesystem::path& path, const std::optional<Shape>& rawShape = std::nullopt);

/// Decodes any view to a C-order float32 npy, a few rows at a time. The caller commits the file.
void writeNpy(OutputFile& output, const TensorView& values, Parallelism parallelism = {});

/// Takes "32x768", "32,768", "[32, 768]", "(32, 768)" or "32 × 768".
Shape parseShape(std::string_view text);

}  // namespace quantlens
