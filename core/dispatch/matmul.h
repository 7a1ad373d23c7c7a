#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/dispatch/options.h"
#include "core/tensor/scope.h"
#include "core/tensor/tensor_view.h"

namespace quantlens {

/// The shape of x·Wᵀ: that of `x`, with `out` in place of `in`. Throws an Error that gives both shapes if they do not
/// fit.
Shape matmulShape(const Shape& x, const Shape& weight);

/// y = x·Wᵀ, for `x` of `[…, in]` and `weight` of `[out, in]`. Adapters take their memory from `scope`.
void matmul(const TensorView& x, const TensorView& weight, std::span<float> y, Scope& scope,
            const MatmulOptions& options = {});

/// The same, with a result and a scope of its own. `floats()` of the result gives its values.
TensorView matmul(const TensorView& x, const TensorView& weight, const MatmulOptions& options = {});

/// The weight in the fastest order that a kernel allowed by the options takes, or as it is if there is none.
/// A loader calls this once.
TensorView prepackForMatmul(const TensorView& weight, const MatmulOptions& options = {});

/// Remembers the relayouts of `matmulWeightTransposed`, and keeps their sources alive. One thread uses it at a time.
class PrepackCache {
public:
    /// `weight.prepack(order)`, made on the first request only.
    TensorView get(const TensorView& weight, BlockOrder order, Parallelism parallelism);
    [[nodiscard]] std::size_t size() const { return entries_.size(); }

private:
    struct Entry {
        TensorView source;
        TensorView prepacked;
    };
    std::vector<Entry> entries_;
};

/// `matmul` for a weight that no loader prepared. If no kernel takes its order and one takes another, it is relaid
/// out once and kept in `cache`. Otherwise it is read where it lies.
void matmulWeightTransposed(const TensorView& x, const TensorView& weight, std::span<float> y, Scope& scope,
                            PrepackCache& cache, const MatmulOptions& options = {});

/// The float32 `[rows, in]` values that `kernel` really multiplies when it is given `x`, after its rounding adapter.
/// A kernel with no such adapter gets `x` itself.
std::vector<float> activationAsRounded(const Kernel& kernel, const TensorView& x);

}  // namespace quantlens
