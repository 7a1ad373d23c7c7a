#pragma once

#include <optional>
#include <string_view>

#include "core/kernels/kernel.h"
#include "core/tensor/tensor_view.h"

/// From views to the raw pointers that kernels take.
namespace quantlens {

/// Whether it is whole row-interleaved rows that start or end inside a band.
bool cutsABand(const TensorView& weight);

/// Why no kernel could find this `[out, in]` weight's blocks from a pointer and two strides. Empty if one could.
std::string_view obstacleToAddressing(const TensorView& weight);

/// The weight as `kernel` takes it. Empty unless the format, order, strides and offset are all what the kernel
/// assumes, and the bytes have an address.
std::optional<WeightBlocks> addressWeight(const Kernel& kernel, const TensorView& weight);

}  // namespace quantlens
