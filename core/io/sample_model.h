#pragma once

#include "core/io/model.h"

namespace quantlens {

/// A small model with trained-looking weights in several formats, the same on every machine. It is generated on the
/// first call. Every grid is non-square with three or more blocks a row, and the first tensor's fits a screen with
/// labels.
const Model& sampleModel();

}  // namespace quantlens
