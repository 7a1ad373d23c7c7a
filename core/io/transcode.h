#pragma once

#include "core/io/output_file.h"
#include "core/tensor/tensor_view.h"

/// From any view to consecutive canonical blocks of a format. A view of that very format keeps its bits.
namespace quantlens {

/// Fills `blocks` with the weights from `firstElement` on, counted row-major.
void transcode(const TensorView& source, const Format& format, std::int64_t firstElement, std::span<std::byte> blocks,
               Parallelism parallelism = {});

/// Appends all of the view to the file, through a small buffer, and advances the progress by its count of weights.
/// Throws FileChanged if the view's file changed meanwhile.
void writeTranscoded(OutputFile& output, const TensorView& source, const Format& format, Parallelism parallelism);

}  // namespace quantlens
