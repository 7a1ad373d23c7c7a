#pragma once

#include "core/kernels/kernel.h"

/// The makers of the providers that `allProviders` lists.
namespace quantlens {

Provider makeScalarProvider();
/// Exists only if CMake found ggml.
Provider makeGgmlProvider();

}  // namespace quantlens
