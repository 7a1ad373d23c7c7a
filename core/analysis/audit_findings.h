#pragma once

#include "core/analysis/audit.h"

/// The audit's checks that need no matmul.
namespace quantlens {

/// For each tensor, how it overlaps another or fails to reach the next one in its file.
std::vector<std::vector<std::string>> fileLayoutFindings(const Model& model);

/// Whether a product can be finite although a block's scale is NaN, so that only `locateBadBlocks` can tell.
bool hidesNanScales(const Format& format);

/// Counts and locates the bad blocks of a tensor that covers its storage, and adds a finding if there are any.
void locateBadBlocks(const TensorView& tensor, const Progress& progress, AuditRow& row);

}  // namespace quantlens
