#pragma once

#include "core/kernels/kernel.h"

/// The makers of the providers that `allProviders` lists.
namespace quantlens {

Provider makeScalarProvider();

}  // namespace quantlens
