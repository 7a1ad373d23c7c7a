#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/user_kernel.h"

namespace quantlens {

/// What a kernel used where it should have used one block.
struct BlockRead {
    enum class Kind : std::uint8_t {
        Right,
        OtherBlock,  ///< The values of `source`.
        Reordered,   ///< The right values, in another order.
        Zeros,
        Unknown,  ///< Values that no block has.
    };

    Kind kind = Kind::Right;
    BlockIndex source;
};

/// The weight that a kernel really used, as one-hot activations show it.
struct RecoveredWeight {
    /// Float32 `[out, in]`.
    TensorView values;
    BlockGrid grid;
    /// One for each block of `grid`, in canonical order.
    std::vector<BlockRead> reads;
    /// What the map shows, a sentence each.
    std::vector<std::string> findings;
};

/// Recovery multiplies by the identity, which costs `out · in²`.
inline constexpr std::int64_t kMaxRecoveredWeights = std::int64_t{1} << 22;
inline constexpr std::int64_t kMaxRecoveredInputs = 4096;

/// Unset if the kernel does not return. Throws an Error if the weight is past those limits.
std::optional<RecoveredWeight> recoverWeight(const UserKernel& kernel, const TensorView& weight,
                                             Progress* progress = nullptr);

}  // namespace quantlens
