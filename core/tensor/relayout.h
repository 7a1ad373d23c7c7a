#pragma once

#include "core/support/parallel.h"
#include "core/tensor/storage.h"

namespace quantlens {

/// The work of `TensorView::prepack`: writes the source's rows from `firstRow` on as `grid` in `order`.
void relayout(const Storage& source, std::int64_t firstRow, BlockGrid grid, BlockOrder order, std::byte* destination,
              Parallelism parallelism);

}  // namespace quantlens
