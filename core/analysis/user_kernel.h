#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/tensor/tensor_view.h"

namespace quantlens {

/// A function in a user's shared library:
///
///     void kernel(const void* weight, const float* x, float* y, int64_t rows, int64_t out, int64_t in);
///
/// Each call loads the library afresh in a child process, so a rebuilt one is picked up, and this process never runs
/// its code.
struct UserKernel {
    std::filesystem::path library;
    std::string symbol;
    /// The format and the block order that it reads.
    const Format* format = nullptr;
    BlockOrder order = BlockOrder::Canonical;
    /// For one call. Large products get one more second for every 10⁸ multiplications.
    std::chrono::milliseconds timeLimit{5000};

    /// Such as "libmine.so:kernel".
    [[nodiscard]] std::string name() const;
};

enum class CallOutcome : std::uint8_t { Returned, Crashed, Overran, TimedOut };

inline constexpr std::array<Named<CallOutcome>, 4> kCallOutcomes{{
    {CallOutcome::Returned, "returned"},
    {CallOutcome::Crashed, "crashed"},
    {CallOutcome::Overran, "overran"},
    {CallOutcome::TimedOut, "timed-out"},
}};

constexpr std::string_view nameOf(CallOutcome outcome) {
    return nameIn(kCallOutcomes, outcome);
}

/// How one call went, apart from its numbers.
struct CallReport {
    CallOutcome outcome = CallOutcome::Returned;
    /// What went wrong, such as "left 3 of 15 outputs unwritten". Otherwise empty.
    std::string finding;
    /// The start of what it wrote to standard output and standard error.
    std::string printed;
};

struct UserCall {
    CallReport report;
    /// `[rows, out]`. Cells that were not written are NaN.
    std::vector<float> output;
    double seconds = 0;
};

/// Calls the kernel on guarded copies of the operands, with the weight in the kernel's order. Throws an Error if the
/// library does not load or lacks the symbol, or if the weight is not of the kernel's format.
UserCall callUserKernel(const UserKernel& kernel, const TensorView& x, const TensorView& weight,
                        Progress* progress = nullptr);

}  // namespace quantlens
