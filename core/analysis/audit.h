#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/run.h"
#include "core/io/model.h"

namespace quantlens {

/// Worst first, so that it sorts.
enum class AuditStatus : std::uint8_t { Unhealthy, Diverges, Unchecked, Agrees };

inline constexpr std::array<Named<AuditStatus>, 4> kAuditStatuses{{
    {AuditStatus::Unhealthy, "unhealthy"},
    {AuditStatus::Diverges, "diverges"},
    {AuditStatus::Unchecked, "unchecked"},
    {AuditStatus::Agrees, "agrees"},
}};

constexpr std::string_view nameOf(AuditStatus status) {
    return nameIn(kAuditStatuses, status);
}

/// A block with a NaN or infinite scale, or such a weight of a dense tensor.
struct BadBlock {
    /// Set for a stack of matrices, and then `at` is inside that matrix.
    std::optional<std::int64_t> matrix;
    BlockIndex at;
};

inline constexpr std::size_t kLocatedBadBlocks = 100;

struct AuditRow {
    /// Its position in `Model::tensors()`.
    std::size_t index = 0;
    TensorInfo tensor;
    AuditStatus status = AuditStatus::Unchecked;
    /// Why it is not `Agrees`, each a clause about the tensor such as "overlaps 'x' by 32 bytes".
    std::vector<std::string> findings;
    std::int64_t badBlockCount = 0;
    /// The first `kLocatedBadBlocks` of them.
    std::vector<BadBlock> badBlocks;
    /// Empty if nothing ran.
    std::string kernel;
    /// Why the kernel is the reference, and otherwise empty.
    std::string fallback;
    double seconds = 0;
    std::int64_t diverged = 0;
    /// NaN if nothing ran. A very tall tensor runs in parts, and gives the largest.
    double relativeRmsError = std::numeric_limits<double>::quiet_NaN();
    /// False if it is dense, or has one row or one block a row, so that both block orders are the same bytes.
    bool showsOrderFaults = false;

    /// The findings as one line.
    [[nodiscard]] std::string summary() const;
};

struct AuditOptions {
    RunSettings settings{};
    /// Of the Gaussian activation.
    std::int64_t rows = 1;
    std::uint64_t seed = 1;
    /// Called with each row as it is finished, on the thread of the audit.
    std::function<void(const AuditRow&)> onRow{};
};

struct Audit {
    std::string model;
    /// Those of the model as a whole.
    std::vector<std::string> problems;
    /// One for each tensor, in order.
    std::vector<AuditRow> rows;

    [[nodiscard]] std::int64_t count(AuditStatus status) const;
    /// An unchecked tensor, such as one of an unknown type, does not fail it.
    [[nodiscard]] bool passed() const;
    /// Such as "12 tensors: 11 agree, 1 unhealthy".
    [[nodiscard]] std::string summary() const;
};

/// Checks and multiplies every tensor where it lies, and never holds a decoded one. Progress counts bytes.
/// Throws Cancelled, and FileChanged rather than give a stale row.
Audit auditModel(const Model& model, const AuditOptions& options = {}, Progress* progress = nullptr);

std::string auditAsJson(const Audit& audit);
/// RFC 4180. A cell that a spreadsheet would take for a formula gets a leading apostrophe.
std::string auditAsCsv(const Audit& audit);

}  // namespace quantlens
