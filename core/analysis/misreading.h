#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/analysis/fault.h"
#include "core/tensor/tensor_view.h"

namespace quantlens {

/// What a faulty kernel does with the cells that it computed, in the order in which it happens.
struct OutputFaults {
    bool firstRowReused = false;
    bool permuted = false;
    bool tailUnwritten = false;
    bool transposed = false;
};

/// Everything that a kernel may get wrong. As made, it is a correct kernel, and each fault changes a member or two.
struct Misreading {
    explicit Misreading(const Format& actual) : format(actual) {}
    Misreading(const Format& actual, const FaultSet& faults);

    /// The order that the bytes are in, and the one that the kernel takes them for.
    BlockOrder storedOrder = BlockOrder::Canonical;
    BlockOrder assumedOrder = BlockOrder::Canonical;
    /// The decoded weights, in sequence, are taken for `[in, out]`.
    bool transposed = false;
    /// What the kernel believes a block to hold.
    Format format;
    /// What its f16 conversion multiplies a subnormal by.
    float subnormalFactor = 1;
    bool ignoresScales = false;
    bool skipsLastBlock = false;
    OutputFaults output;

    /// Whether any fault changed `format`, `subnormalFactor` or `ignoresScales`.
    bool changesBlocks = false;

    void add(const Fault& fault, bool variant = false);
    /// False if it misreads blocks and the view cuts across them.
    [[nodiscard]] bool canRead(const TensorView& weight) const;
    [[nodiscard]] bool changesWeight() const {
        return storedOrder != assumedOrder || transposed || changesBlocks || skipsLastBlock;
    }
};

/// A weight as a kernel with a misreading sees it. Any thread may use it.
class MisreadWeight {
public:
    /// Throws an Error unless the misreading `canRead` the weight.
    MisreadWeight(TensorView weight, const Misreading& misreading);
    /// As it really is.
    explicit MisreadWeight(const TensorView& weight) : MisreadWeight(weight, Misreading(weight.format())) {}

    [[nodiscard]] const TensorView& actual() const { return weight_; }
    /// Whether `decodeBand` writes `[in, rows]` and not `[rows, in]`.
    [[nodiscard]] bool isTransposed() const { return misreading_.transposed; }
    /// How many rows to decode at once. A transposed reading spreads a block over many, and should decode it once.
    [[nodiscard]] std::int64_t bandRows() const { return isTransposed() ? kMaxBlockSize : 8; }
    /// Decodes `values.size() / in` rows.
    void decodeBand(std::int64_t firstRow, std::span<float> values) const;
    /// The block that is read for this weight.
    [[nodiscard]] BlockIndex sourceOf(std::int64_t row, std::int64_t input) const;

private:
    /// The block that was last needed only in part, since the next part is likely to follow.
    struct PartlyUsedBlock {
        std::int64_t slot = -1;
        std::array<float, kMaxBlockSize> values;
    };

    [[nodiscard]] BlockIndex blockInSlot(std::int64_t slot) const;
    void decodeInSequence(std::int64_t firstElement, std::span<float> values, PartlyUsedBlock& last) const;
    void decodeBlock(BlockIndex at, float* values) const;

    TensorView weight_;
    Misreading misreading_;
    BlockGrid grid_;
};

/// Whether the view is consecutive whole rows of its storage, so that it has a grid of blocks of its own.
bool hasWholeBlocks(const TensorView& weight);

}  // namespace quantlens
