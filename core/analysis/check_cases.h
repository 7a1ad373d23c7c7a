#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/tensor/tensor_view.h"

/// Generated products that expose faults.
namespace quantlens {

enum class CheckData : std::uint8_t {
    RandomBlocks,
    ZeroBlocks,
    SubnormalScales,
    ExtremeCodes,
    OutlierActivations,
    /// Each row of the weight is of one of the first three kinds, so that one case shows several faults at once.
    Mixed,
};

inline constexpr std::array<Named<CheckData>, 6> kCheckData{{
    {CheckData::RandomBlocks, "random data"},
    {CheckData::ZeroBlocks, "zero blocks"},
    {CheckData::SubnormalScales, "subnormal scales"},
    {CheckData::ExtremeCodes, "extreme codes"},
    {CheckData::OutlierActivations, "outlier activations"},
    {CheckData::Mixed, "mixed data"},
}};

struct CheckRecipe {
    const Format* format = nullptr;
    std::int64_t rows = 1;
    std::int64_t out = 1;
    /// Blocks a row. For a dense format, inputs.
    std::int64_t blocks = 1;
    CheckData data = CheckData::RandomBlocks;

    /// The same recipe always gives the same operands. The weight is canonical.
    [[nodiscard]] TensorView weight() const;
    [[nodiscard]] TensorView activation() const;
    /// Such as "Q4_0 [5, 96] with subnormal scales, 2 activation rows".
    [[nodiscard]] std::string description() const;
};

/// The first is the one that tells most faults apart.
std::vector<CheckRecipe> checkSweep(const Format& format);

}  // namespace quantlens
