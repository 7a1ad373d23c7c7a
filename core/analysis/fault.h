#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/tensor/tensor_view.h"

namespace quantlens {

struct Misreading;

enum class FaultGroup : std::uint8_t { OrderAndShape, InsideBlock, LoopsAndOutputs };

inline constexpr std::array<Named<FaultGroup>, 3> kFaultGroups{{
    {FaultGroup::OrderAndShape, "Block order and shape"},
    {FaultGroup::InsideBlock, "Inside a block"},
    {FaultGroup::LoopsAndOutputs, "Loops and outputs"},
}};

/// A fault in plain words, with the numbers of one weight filled in.
struct Explanation {
    std::string did;
    std::string should;
    /// Why a simple test would have passed.
    std::string hiddenBy;
};

/// One small transformation of a correct matmul. The one definition serves injection, diagnosis and the lessons.
struct Fault {
    std::string_view id;
    FaultGroup group = FaultGroup::OrderAndShape;
    /// A few words for a menu or a tooltip.
    std::string_view title;
    /// Whether a kernel for that format could have it.
    bool (*appliesTo)(const Format& format) = nullptr;
    void (*apply)(Misreading& misreading) = nullptr;
    /// In the words of `Explanation`, with names such as {N} for the numbers of a weight.
    std::string_view did;
    std::string_view should;
    std::string_view hiddenBy;
    /// Bits for the steps of a kernel that it replaces. Two faults that share a bit cannot both be present.
    unsigned replaces = 0;
    /// Another way to make the same mistake, which diagnosis tries too.
    void (*applyVariant)(Misreading& misreading) = nullptr;

    [[nodiscard]] bool combinesWith(const Fault& other) const {
        return this != &other && (replaces & other.replaces) == 0;
    }
};

/// Faults of the catalogue, which are identified by their address.
using FaultSet = std::vector<const Fault*>;

std::span<const Fault> allFaults();

/// Ignores case. Throws an Error that lists the ids if there is no such fault.
const Fault& faultNamed(std::string_view id);

/// Such as "nibbles-swapped,zero-point-missing".
std::string idsOf(const FaultSet& faults, std::string_view separator = ",");

/// Throws an Error if a fault does not apply to the format, or if two exclude each other.
void checkFaults(const FaultSet& faults, const Format& format);

Explanation explain(const Fault& fault, const TensorView& weight);

/// The `[rows, out]` output of a kernel that has these faults and is otherwise exact.
std::vector<float> replayFaults(const FaultSet& faults, const TensorView& x, const TensorView& weight,
                                Parallelism parallelism = {});

}  // namespace quantlens
