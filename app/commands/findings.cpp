#include "app/commands/findings.h"

#include <nlohmann/json.hpp>

#include "core/support/text.h"

namespace quantlens {
namespace {

Json faultIdsAsJson(const FaultSet& faults) {
    Json ids = Json::array();
    for (const Fault* fault : faults) {
        ids.push_back(fault->id);
    }
    return ids;
}

Json nonFiniteSourceAsJson(const std::optional<NonFiniteSource>& source) {
    if (!source) {
        return nullptr;
    }
    return {{"description", source->description},
            {"block", source->block ? Json::array({source->block->row, source->block->block}) : Json()}};
}

}  // namespace

Json diagnosisAsJson(const Diagnosis& diagnosis) {
    const Verdict& verdict = diagnosis.verdict;
    Json explanations = Json::array();
    for (const Explanation& explanation : diagnosis.explanations) {
        explanations.push_back(
            {{"did", explanation.did}, {"should", explanation.should}, {"hidden_by", explanation.hiddenBy}});
    }
    Json alternatives = Json::array();
    for (const FaultSet& faults : diagnosis.alternatives) {
        alternatives.push_back(faultIdsAsJson(faults));
    }
    return {{"diverged", verdict.diverged},
            {"cells", verdict.cells},
            {"relative_rms_error", verdict.relativeRmsError},
            {"arithmetic", nameOf(verdict.arithmetic)},
            {"verdict", verdict.summary()},
            {"worst", verdict.diverged > 0 ? Json::array({verdict.worst.row, verdict.worst.column}) : Json()},
            {"non_finite_truth", nonFiniteSourceAsJson(verdict.nonFiniteTruth)},
            {"causes", faultIdsAsJson(diagnosis.causes)},
            {"unexplained", diagnosis.unexplained()},
            {"explanations", explanations},
            {"alternatives", alternatives},
            {"pattern", diagnosis.pattern}};
}

Json callAsJson(const CallReport& report) {
    Json object{{"crashed", report.outcome != CallOutcome::Returned},
                {"outcome", nameOf(report.outcome)},
                {"finding", textOrNull(report.finding)},
                {"printed", report.printed}};
    if (report.outcome != CallOutcome::Returned) {
        object["verdict"] = "the kernel " + report.finding;
        object["unexplained"] = false;
    }
    return object;
}

void printFact(Invocation& call, std::string_view label, std::string_view text) {
    call.printLine("{:<10}{}", label, printable(text));
}

std::string describeOperands(const GroundTruth& truth, std::string_view tensor) {
    return fmt::format("{} × {} {} {}", truth.x.shape().toString(), tensor, truth.weight.format().name,
                       truth.weight.shape().toString());
}

void printDiagnosis(Invocation& call, const GroundTruth& truth, const Run& run, const Diagnosis& diagnosis) {
    const Verdict& verdict = diagnosis.verdict;
    printFact(call, "verdict", verdict.summary());
    if (verdict.nonFiniteOutputs < verdict.cells) {
        printFact(call, "error", fmt::format("{:.2g} relative RMS", verdict.relativeRmsError));
    }
    if (verdict.diverged > 0) {
        const std::int64_t index = truth.indexOf(verdict.worst);
        printFact(call, "worst",
                  fmt::format("({}, {}) is {:.6g}, and should be {:.6g} ± {:.2g} in {}", verdict.worst.row,
                              verdict.worst.column, run.output.floats()[index], truth.values[index],
                              truth.tolerances(verdict.arithmetic)[index], nameOf(verdict.arithmetic)));
        call.printLine("\n{}", diagnosis.text());
    }
}

}  // namespace quantlens
