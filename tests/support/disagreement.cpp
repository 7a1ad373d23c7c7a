#include "tests/support/disagreement.h"

#include <fmt/format.h>

#include "core/analysis/verdict.h"

namespace quantlens::test {

std::string disagreement(const GroundTruth& truth, std::span<const float> y, Arithmetic arithmetic) {
    const Verdict verdict = judge(truth, y, arithmetic);
    if (verdict.diverged == 0) {
        return {};
    }
    const std::int64_t worst = truth.indexOf(verdict.worst);
    return fmt::format("{} of {} cells diverge; ({}, {}) is {} and should be {} ({:.3g} tolerances)", verdict.diverged,
                       verdict.cells, verdict.worst.row, verdict.worst.column, y[worst], truth.values[worst],
                       verdict.worstRatio);
}

}  // namespace quantlens::test
