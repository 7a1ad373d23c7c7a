#pragma once

#include <cstdint>
#include <vector>

#include "core/analysis/ground_truth.h"
#include "core/analysis/misreading.h"
#include "core/analysis/tolerance.h"

namespace quantlens {

/// An activation, made ready to be multiplied in float64 by any number of weights. Any thread may use it.
class Multiplier {
public:
    explicit Multiplier(const TensorView& x, Parallelism parallelism = {});

    /// The columns of the product that belong to `count` weight rows. It holds a few decoded rows at a time.
    [[nodiscard]] Product times(const MisreadWeight& weight, std::int64_t firstRow, std::int64_t count,
                                Parallelism parallelism = {}) const;
    [[nodiscard]] Product times(const MisreadWeight& weight, Parallelism parallelism = {}) const {
        return times(weight, 0, weight.actual().rows(), parallelism);
    }

private:
    std::int64_t rows_;
    std::int64_t in_;
    /// `[groups, rows, kToleranceGroup]`, padded with zeros.
    HeapBytes values_;
    /// `[groups, rows]`.
    std::vector<ActivationGroup> groups_;
};

}  // namespace quantlens
