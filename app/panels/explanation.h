#pragma once

#include <QString>

#include "app/workspace/run_record.h"

/// A run in words, as HTML that both the diagnosis panel and the report show. All text that goes in is escaped.
namespace quantlens {

/// For plain text, which may come from a file or from a user's kernel.
QString escapedHtml(std::string_view text);
/// Blank lines part the paragraphs.
QString paragraphsHtml(std::string_view text);

/// The verdict, any fallback, the causes, and the split of a rounding error. Either pointer may be null.
QString explanationHtml(const RunRecord& record, const Diagnosis* diagnosis, const ErrorSplit* split);

}  // namespace quantlens
