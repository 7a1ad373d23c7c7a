#pragma once

#include "app/commands/invocation.h"
#include "core/analysis/diagnosis.h"
#include "core/analysis/run.h"

/// How `matmul`, `compare` and `check` print a verdict and its causes.
namespace quantlens {

/// `diverged`, `relative_rms_error`, `causes` and what goes with them.
Json diagnosisAsJson(const Diagnosis& diagnosis);

/// `crashed`, `outcome`, `finding` and `printed`. If the call failed, that replaces the `verdict` on its numbers.
Json callAsJson(const CallReport& report);

/// The verdict, the error and the worst cell as aligned lines, and then the causes.
void printDiagnosis(Invocation& call, const GroundTruth& truth, const Run& run, const Diagnosis& diagnosis);

/// One aligned line, such as "kernel    avx2/Q4_K/canonical".
void printFact(Invocation& call, std::string_view label, std::string_view text);

/// Such as "[4, 768] × blk.0.ffn_up Q4_K [3072, 768]".
std::string describeOperands(const GroundTruth& truth, std::string_view tensor);

}  // namespace quantlens
