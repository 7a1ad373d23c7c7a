#include "app/window/report.h"

#include <QBuffer>

#include "app/panels/explanation.h"
#include "app/workspace/repeat_command.h"
#include "core/kernels/cpu_features.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

constexpr const char* kReportHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1b1f24; background: #fff; max-width: 940px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em; overflow-wrap: anywhere } h2 { font-size: 1.15em; margin-top: 1.6em } h4 { margin-bottom: .2em }
table { border-collapse: collapse } th, td { text-align: left; padding: 3px 18px 3px 0; border-bottom: 1px solid #e3e6ea }
pre { background: #f3f5f7; padding: .7em; white-space: pre-wrap } img { max-width: 100% }
figure { display: inline-block; margin: 0 0 1em } figcaption, .muted { color: #59636e } .good { color: #0b6aa8 } .bad { color: #b93c00 }
</style>
)";

QString tableRowHtml(const QStringList& cells, const QString& tag = "td") {
    return QString("<tr><%1>%2</%1></tr>\n").arg(tag, cells.join(QString("</%1><%1>").arg(tag)));
}

QString factsHtml(const RunRecord& record) {
    const Run& run = record.run;
    QStringList adapters;
    for (const AdapterEvent& event : run.trace.adapters()) {
        adapters << toQString(nameOf(event.kind)) + " (" + bytesText(event.bytes) + ")";
    }
    QStringList providers;
    for (const Provider& provider : allProviders()) {
        if (provider.available) {
            providers << toQString(provider.name);
        }
    }
    const std::vector<std::pair<QString, QString>> facts{
        {"Model", escapedHtml(record.weight->document.model.name())},
        {"Weight", escapedHtml(record.weight->description())},
        {"Order and storage", toQString(nameOf(run.order)) + ", " + toQString(nameOf(run.storage))},
        {"Activation", escapedHtml(record.activationText())},
        {run.source == RunSource::Foreign ? "Output" : "Kernel", escapedHtml(run.name)},
        {"Adapters", adapters.join(", ")},
        {"Injected fault", escapedHtml(idsOf(run.settings.faults, " + "))},
        {"Time", run.seconds > 0 ? QString("%1, %2 GB/s, %3 GFLOP/s")
                                       .arg(timeText(run.seconds * 1000), numberText(run.gigabytesPerSecond, 3),
                                            numberText(run.gigaflops, 3))
                                 : QString()},
        {"Relative RMS error", numberText(run.verdict.relativeRmsError, 3)},
        {"Made with",
         QString("QuantLens " QUANTLENS_VERSION " on %1 (%2)").arg(escapedHtml(cpuName()), providers.join(", "))}};
    QString html;
    for (const auto& [name, value] : facts) {
        html += value.isEmpty() ? QString() : tableRowHtml({"<b>" + name + "</b>", value});
    }
    return "<table>" + html + "</table>";
}

QString divergencesHtml(const RunRecord& record) {
    constexpr std::int64_t kListedCells = 10;
    const GroundTruth& truth = *record.truth;
    const Verdict& verdict = record.run.verdict;
    const std::span<const float> output = record.run.output.floats();
    const auto rowOf = [&](Cell cell, const QString& note) {
        const std::int64_t index = truth.indexOf(cell);
        return tableRowHtml({pairText(cell.row, cell.column) + note, numberText(truth.values[index], 8),
                             numberText(output[index], 8), numberText(truth.tolerances(verdict.arithmetic)[index], 2)});
    };
    QString html = tableRowHtml({"Row, output", "Truth", "Kernel", "Tolerance"}, "th") + rowOf(verdict.worst, " worst");
    std::optional<Cell> cell;
    for (std::int64_t listed = 0; listed < std::min(kListedCells, verdict.diverged); ++listed) {
        cell = nextDivergence(truth, output, verdict.arithmetic, cell);
        html += cell ? rowOf(*cell, {}) : QString();
    }
    return "<h2>The worst and the first cells that diverge</h2><table>" + html + "</table>";
}

QString figureHtml(const ReportFigure& figure) {
    QBuffer png;
    figure.image.save(&png, "PNG");
    return QString(
               R"(<figure><figcaption>%1</figcaption><img alt="%1" width="%2" src="data:image/png;base64,%3"></figure>)")
        .arg(figure.caption)
        .arg(figure.image.deviceIndependentSize().width())
        .arg(QString::fromLatin1(png.data().toBase64()));
}

}  // namespace

QString Report::html() const {
    const QString title = "QuantLens report: " + escapedHtml(record->weight->name);
    QString page = kReportHead + ("<title>" + title + "</title></head><body><h1>" + title + "</h1>");
    page += explanationHtml(*record, diagnosis ? &*diagnosis : nullptr, split ? &*split : nullptr);
    page += "<h2>The run</h2>" + factsHtml(*record);
    page += "<h2>To repeat it</h2><pre>" + escapedHtml(publicRepeatCommand(*record)) + "</pre>";
    page += "<p>Run it in a folder that holds the files that it names.";
    if (!record->weight->isInFile()) {
        page += isOfCheck ? " File ▸ Export Case saves the smallest case that fails as this one does."
                          : " The weight is in no file, and File ▸ Export Case saves it.";
    }
    page += "</p>";
    page += "<h2>Pictures</h2>";
    for (const ReportFigure& figure : figures) {
        page += figureHtml(figure);
    }
    if (record->run.verdict.diverged > 0) {
        page += divergencesHtml(*record);
    }
    return page + "</body></html>\n";
}

}  // namespace quantlens
