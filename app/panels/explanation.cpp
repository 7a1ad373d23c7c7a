#include "app/panels/explanation.h"

#include <QStringList>

#include <map>

#include "core/support/text.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

QString headingHtml(const QString& html) {
    return "<h4>" + html + "</h4>";
}

QString sentenceHtml(std::string_view text) {
    QString html = escapedHtml(text);
    if (!html.isEmpty()) {
        html[0] = html[0].toUpper();
    }
    return html.isEmpty() || html.endsWith('.') ? html : html + '.';
}

QString listHtml(const std::vector<std::string>& sentences) {
    QString html;
    for (const std::string& sentence : sentences) {
        html += "<li>" + sentenceHtml(sentence) + "</li>";
    }
    return "<ul>" + html + "</ul>";
}

QString fallbackHtml(const Fallback& fallback) {
    QString html = headingHtml("Why no fast kernel ran") + "<p>" + sentenceHtml(fallback.reason) + "</p>";
    if (!fallback.remedy.advice.empty()) {
        html += "<p><b>To reach one:</b> " + escapedHtml(fallback.remedy.advice) + ".</p>";
    }
    if (!fallback.candidates.empty()) {
        std::map<std::string, QStringList> kernelsByReason;
        for (const PassedOver& candidate : fallback.candidates) {
            kernelsByReason[candidate.reason] << escapedHtml(candidate.kernel);
        }
        html += headingHtml("Kernels that were passed over");
        for (const auto& [reason, kernels] : kernelsByReason) {
            html += "<p>" + sentenceHtml(reason) + "<br><span class='muted'>" + kernels.join("<br>") + "</span></p>";
        }
    }
    return html;
}

QString diagnosisHtml(const Diagnosis& diagnosis) {
    QString html;
    for (std::size_t i = 0; i < diagnosis.causes.size(); ++i) {
        const Explanation& words = diagnosis.explanations[i];
        html += headingHtml("Cause: " + escapedHtml(diagnosis.causes[i]->id)) +
                QString(
                    "<p><b>What the code did.</b> %1</p><p><b>What it should do.</b> %2</p>"
                    "<p><b>Why a simple test passes.</b> %3</p>")
                    .arg(sentenceHtml(words.did), sentenceHtml(words.should), sentenceHtml(words.hiddenBy));
    }
    if (!diagnosis.causes.empty()) {
        html += QString("<p>Replaying this reproduces the output within %1 rounding.</p>")
                    .arg(escapedHtml(nameOf(diagnosis.arithmetic)));
    }
    for (const FaultSet& alternative : diagnosis.alternatives) {
        html += "<p>These operands cannot tell it from " + escapedHtml(idsOf(alternative, " + ")) + ".</p>";
    }
    if (diagnosis.unexplained()) {
        html += headingHtml("Unexplained") + paragraphsHtml(diagnosis.whyUnexplained());
    }
    if (!diagnosis.pattern.empty()) {
        html += headingHtml("Where the errors lie") + listHtml(diagnosis.pattern);
    }
    return html;
}

}  // namespace

QString escapedHtml(std::string_view text) {
    return toQString(printableLines(text)).toHtmlEscaped();
}

QString paragraphsHtml(std::string_view text) {
    return "<p>" + escapedHtml(text).trimmed().replace("\n\n", "</p><p>").replace('\n', "<br>") + "</p>";
}

QString explanationHtml(const RunRecord& record, const Diagnosis* diagnosis, const ErrorSplit* split) {
    const Run& run = record.run;
    QString html = QString("<p class='%1'><b>%2 %3</b></p>")
                       .arg(run.passed() ? "good" : "bad", run.passed() ? "✓" : "✗", sentenceHtml(record.outcome()));
    if (run.call.outcome == CallOutcome::Returned && !run.call.finding.empty()) {
        html += "<p>The kernel " + escapedHtml(run.call.finding) + ".</p>";
    }
    if (run.passed()) {
        html += QString(
                    "<p>All %1 outputs are within their tolerance of ground truth, which is the decoded weight times "
                    "the activation, summed in float64. The relative RMS error is %2.</p>")
                    .arg(countText(run.verdict.cells), numberText(run.verdict.relativeRmsError, 2));
    }
    if (diagnosis != nullptr) {
        html += diagnosisHtml(*diagnosis);
    }
    if (diagnosis != nullptr && diagnosis->unexplained() && run.source != RunSource::Dispatcher &&
        run.verdict.arithmetic != Arithmetic::Float32) {
        html += QString(
                    "<p>Since it may round, its cells are judged by the wide tolerance of %1. If it does not, cells "
                    "that agree may be wrong too.</p>")
                    .arg(escapedHtml(nameOf(run.verdict.arithmetic)));
    }
    if (record.recovered && !record.recovered->findings.empty()) {
        html += headingHtml("The weight that the kernel really used") + listHtml(record.recovered->findings);
    }
    if (split != nullptr) {
        html += headingHtml("Rounding") +
                QString(
                    "<p>The adapter that rounds the activation adds a relative RMS error of <b>%1</b>. Given that "
                    "rounded activation, the kernel adds <b>%2</b>.</p>")
                    .arg(numberText(split->adapter, 2), numberText(split->kernel, 2));
    }
    if (run.trace.fallback) {
        html += fallbackHtml(*run.trace.fallback);
    }
    if (!run.call.printed.empty()) {
        html += headingHtml("What the kernel printed") + paragraphsHtml(run.call.printed);
    }
    return html;
}

}  // namespace quantlens
