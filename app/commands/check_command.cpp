#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/findings.h"
#include "app/commands/product_options.h"
#include "core/analysis/case_export.h"
#include "core/analysis/kernel_check.h"
#include "core/format/table.h"

namespace quantlens {
namespace {

Json checkCaseAsJson(const CheckCase& failed) {
    return {{"description", failed.description},
            {"rows", failed.truth.rows},
            {"out", failed.truth.columns},
            {"in", failed.truth.weight.columns()},
            {"diverged", failed.run.verdict.diverged}};
}

Json checkReportAsJson(const CheckReport& report, const std::optional<std::string>& replay) {
    const std::optional<CheckFailure>& failure = report.failure;
    Json object = diagnosisAsJson(failure ? failure->diagnosis : Diagnosis{{.arithmetic = report.arithmetic}});
    object.update(callAsJson(failure ? failure->found.run.call : CallReport()));
    if (!failure) {
        // These describe one case, and a sweep that passes has none to show.
        object.erase("cells");
        object.erase("relative_rms_error");
    }
    object["cases"] = report.casesRun;
    object["gain"] = report.gain ? Json(*report.gain) : Json();
    object["failing"] = failure ? checkCaseAsJson(failure->found) : Json();
    object["smallest"] = failure ? checkCaseAsJson(failure->smallest) : Json();
    object["recovered"] = failure && failure->recovered ? Json(failure->recovered->findings) : Json::array();
    object["replay"] = replay ? Json(*replay) : Json();
    return object;
}

}  // namespace

int checkCommand(Invocation& call) {
    addUserKernelOptions(call);
    call.addOption("format", "FORMAT", "The format of the weights that it reads.");
    call.addOption("order", "ORDER", "The block order that it reads (default: canonical).");
    call.addOption("export", "FOLDER", "Save the smallest failing case there, and print the command that replays it.");
    call.parse();
    const CheckReport report = checkKernel(chosenUserKernel(call, formatNamed(call.required("format"))));
    // Before the export, which may be refused.
    if (!call.wantsJson()) {
        call.printLine("{}", report.text());
    }
    std::optional<std::string> replay;
    if (report.failure && call.has("export")) {
        replay = exportCase(report.failure->smallest.truth, report.failure->smallest.run, call.required("export"));
    }
    if (call.wantsJson()) {
        call.printJson(checkReportAsJson(report, replay));
    } else if (replay) {
        call.printLine("\nReplay the smallest case with:\n  {}", *replay);
    }
    return report.failure ? kExitFinding : kExitAgrees;
}

}  // namespace quantlens
