#include <cmath>

#include "app/commands/commands.h"
#include "app/commands/model_options.h"
#include "app/commands/product_options.h"
#include "core/analysis/audit.h"
#include "core/io/output_file.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// Rows are printed as they are finished, so the columns are fixed before the first.
class AuditTable {
public:
    AuditTable(Invocation& call, const Model& model) : call_(call) {
        for (const TensorInfo& tensor : model.tensors()) {
            nameWidth_ = std::clamp(printable(tensor.name).size(), nameWidth_, kWidestColumn);
            shapeWidth_ = std::max(shapeWidth_, tensor.shape.toString().size());
        }
    }

    void print(const AuditRow& row) {
        if (row.index == 0) {
            printCells("NAME", "FORMAT", "SHAPE", "KERNEL", "MS", "ERROR", "ORDER TEST", "VERDICT");
        }
        printCells(printable(row.tensor.name), row.tensor.typeName, row.tensor.shape.toString(), row.kernel,
                   row.kernel.empty() ? "" : fmt::format("{:.3f}", row.seconds * 1e3),
                   std::isnan(row.relativeRmsError) ? "" : fmt::format("{:.1e}", row.relativeRmsError),
                   row.showsOrderFaults ? "yes" : "no", nameOf(row.status));
        for (const std::string& finding : row.findings) {
            call_.printLine("    it {}", finding);
        }
        if (!row.fallback.empty()) {
            call_.printLine("    the reference ran: {}", row.fallback);
        }
    }

private:
    void printCells(std::string_view name, std::string_view format, std::string_view shape, std::string_view kernel,
                    std::string_view time, std::string_view error, std::string_view order, std::string_view verdict) {
        call_.printLine("{:<{}}  {:<8} {:<{}}  {:<30} {:>9}  {:<8} {:<10}  {}", name, nameWidth_, format, shape,
                        shapeWidth_, kernel, time, error, order, verdict);
    }

    Invocation& call_;
    std::size_t nameWidth_ = 4;
    std::size_t shapeWidth_ = 5;
};

}  // namespace

int auditCommand(Invocation& call) {
    addModelArguments(call);
    call.addOption("rows", "M", "Rows of the Gaussian activation (default: 1).");
    call.addOption("seed", "S", "Its seed (default: 1).");
    addDispatchOptions(call);
    call.addOption("csv", "OUT.csv", "Save the table as CSV too.");
    call.parse();
    AuditOptions options{.settings = chosenDispatchSettings(call),
                         .rows = call.integer("rows", 1, 4096).value_or(1),
                         .seed = static_cast<std::uint64_t>(call.integer("seed", 0, INT64_MAX).value_or(1))};
    const Model model = openModel(call);
    std::optional<OutputFile> csv;
    if (call.has("csv")) {
        csv.emplace(call.required("csv"), model.inputPaths());
    }
    AuditTable table(call, model);
    if (!call.wantsJson()) {
        options.onRow = [&](const AuditRow& row) { table.print(row); };
    }
    const Audit audit = auditModel(model, options);
    if (csv) {
        csv->write(auditAsCsv(audit));
        csv->commit();
    }
    if (call.wantsJson()) {
        call.printVerbatim(auditAsJson(audit));
    } else {
        call.printLine("{}", audit.summary());
    }
    for (const std::string& problem : audit.problems) {
        call.warn(problem);
    }
    return audit.passed() ? kExitAgrees : kExitFinding;
}

}  // namespace quantlens
