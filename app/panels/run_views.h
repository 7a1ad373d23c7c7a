#pragma once

#include <QString>

#include "app/workspace/run_record.h"

/// A run, in the terms that the views take.
namespace quantlens {

class DispatchPath;

/// A null run empties the view.
void showPath(DispatchPath& path, const RunPtr& record);

/// Such as "Run 3  ✓ agrees".
QString runLead(const RunRecord& record);
/// Such as "avx2/Q4_K/canonical, 0.41 ms" or "fault nibbles-swapped".
QString runDetails(const RunRecord& record);

}  // namespace quantlens
