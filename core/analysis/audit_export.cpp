#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "core/analysis/audit.h"
#include "core/support/json_text.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

Json auditRowAsJson(const AuditRow& row) {
    Json blocks = Json::array();
    for (const auto& [matrix, at] : row.badBlocks) {
        blocks.push_back({{"matrix", matrix ? Json(*matrix) : Json()}, {"row", at.row}, {"block", at.block}});
    }
    const bool ran = !row.kernel.empty();
    return {{"name", row.tensor.name},
            {"format", row.tensor.typeName},
            {"shape", std::vector(row.tensor.shape.begin(), row.tensor.shape.end())},
            {"bytes", row.tensor.bytes},
            {"status", nameOf(row.status)},
            {"findings", row.findings},
            {"bad_block_count", row.badBlockCount},
            {"bad_blocks", std::move(blocks)},
            {"kernel", textOrNull(row.kernel)},
            {"fallback", textOrNull(row.fallback)},
            {"ms", ran ? Json(row.seconds * 1e3) : Json()},
            {"diverged", ran ? Json(row.diverged) : Json()},
            {"relative_rms_error", row.relativeRmsError},
            {"shows_order_faults", row.showsOrderFaults}};
}

std::string csvCell(std::string_view raw) {
    const std::string text = printable(raw);
    const bool looksLikeFormula = trimmed(text).find_first_of("=+-@") == 0;
    std::string cell = looksLikeFormula ? "\"'" : "\"";
    for (const char character : text) {
        cell.append(character == '"' ? 2 : 1, character);
    }
    return cell + '"';
}

}  // namespace

std::string auditAsJson(const Audit& audit) {
    Json rows = Json::array();
    for (const AuditRow& row : audit.rows) {
        rows.push_back(auditRowAsJson(row));
    }
    return jsonText({{"model", audit.model},
                     {"passed", audit.passed()},
                     {"problems", audit.problems},
                     {"tensors", std::move(rows)}});
}

std::string auditAsCsv(const Audit& audit) {
    std::string text =
        "name,format,shape,bytes,status,findings,bad_block_count,kernel,fallback,ms,diverged,relative_rms_error,"
        "shows_order_faults\r\n";
    for (const AuditRow& row : audit.rows) {
        const std::string run = row.kernel.empty() ? "," : fmt::format("{:.4f},{}", row.seconds * 1e3, row.diverged);
        text += fmt::format(
            "{},{},{},{},{},{},{},{},{},{},{},{}\r\n", csvCell(row.tensor.name), csvCell(row.tensor.typeName),
            csvCell(row.tensor.shape.toString()), row.tensor.bytes, nameOf(row.status), csvCell(row.summary()),
            row.badBlockCount, csvCell(row.kernel), csvCell(row.fallback), run,
            std::isnan(row.relativeRmsError) ? "" : fmt::format("{:.3g}", row.relativeRmsError), row.showsOrderFaults);
    }
    // A missing shard has no row of its own, and the table must not look healthy without one.
    for (const std::string& problem : audit.problems) {
        text += fmt::format(",,,,{},{},,,,,,,\r\n", nameOf(AuditStatus::Unhealthy), csvCell(problem));
    }
    return text;
}

}  // namespace quantlens
