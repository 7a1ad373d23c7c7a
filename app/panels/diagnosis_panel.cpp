#include "app/panels/diagnosis_panel.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPushButton>
#include <QTextBrowser>

#include "app/panels/explanation.h"
#include "app/workspace/insight.h"
#include "app/workspace/kernel_session.h"
#include "app/workspace/workspace.h"
#include "widgets/base/text.h"
#include "widgets/base/theme.h"

namespace quantlens {

DiagnosisPanel::DiagnosisPanel(Workspace& workspace, Insight& insight, KernelSession& kernels)
    : workspace_(workspace), insight_(insight), kernels_(kernels), text_(new QTextBrowser), buttons_(new QWidget) {
    text_->setAccessibleName(tr("Diagnosis"));
    text_->setFrameShape(QFrame::NoFrame);
    text_->setOpenLinks(false);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    text_->document()->setDocumentMargin(6);
    text_->document()->setIndentWidth(14);
    setFocusProxy(text_);

    auto* row = new QHBoxLayout(buttons_);
    row->setContentsMargins(4, 3, 4, 3);
    row->setSpacing(4);
    const auto addButton = [&](const QString& text, const QString& tooltip, const std::function<void()>& act) {
        auto* button = new QPushButton(text);
        button->setToolTip(tooltip);
        // Appearing must not widen the window.
        button->setMinimumWidth(1);
        connect(button, &QPushButton::clicked, this, act);
        row->addWidget(button);
    };
    addButton(tr("Next cell"), tr("Go to the next output that diverges (F8)"),
              [this] { workspace_.selectNextDivergence(); });
    addButton(tr("Worst cell"), tr("Go to the output that is furthest off (F9)"),
              [this] { workspace_.selectWorstCell(); });
    addButton(tr("Export case…"), tr("Save the operands and the output as files, with the command that replays them"),
              [this] { emit caseExportRequested(); });

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(text_);
    column->addWidget(buttons_);

    connect(&insight, &Insight::findingsChanged, this, &DiagnosisPanel::refresh);
    connect(&kernels, &KernelSession::changed, this, &DiagnosisPanel::refresh);
    connect(&workspace.jobs(), &Jobs::cancelled, this, &DiagnosisPanel::refresh, Qt::QueuedConnection);
    refresh();
}

void DiagnosisPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        refresh();
    }
}

QString DiagnosisPanel::checkHtml() const {
    const CheckReport* report = kernels_.report();
    const RunPtr& record = workspace_.selection().run;
    if (!record || !kernels_.isCheckedIn(*record)) {
        return {};
    }
    const QString heading = "<h4>" + tr("Check of %1").arg(escapedHtml(kernels_.kernel()->name())) + "</h4>";
    if (!report->failure) {
        return heading + paragraphsHtml(report->text());
    }
    if (!kernels_.isOfCheck(*record)) {
        return {};
    }
    return heading + tr("<p>Case %1 fails: %2.</p><p>The smallest that fails in the same way, which Export case saves: "
                        "%3.</p><p>Rebuild the library, and it is checked again.</p>")
                         .arg(countText(report->casesRun), escapedHtml(report->failure->found.description),
                              escapedHtml(report->failure->smallest.description));
}

void DiagnosisPanel::refresh() {
    const RunPtr& record = workspace_.selection().run;
    QString html =
        tr("<p class='muted'>After a run, this says whether the result is right. If it is not, it names the "
           "fault that reproduces it.</p>");
    if (record) {
        const std::optional<Diagnosis>& diagnosis = insight_.diagnosis();
        const std::optional<ErrorSplit>& split = insight_.errorSplit();
        html = explanationHtml(*record, diagnosis ? &*diagnosis : nullptr, split ? &*split : nullptr);
        if (!diagnosis && record->run.verdict.diverged > 0 && record->run.source == RunSource::Dispatcher) {
            html += workspace_.jobs().busy(Lane::Diagnose)
                        ? tr("<p class='muted'>Replaying the known faults…</p>")
                        : tr("<p class='muted'>The diagnosis did not finish. Run again to repeat it.</p>");
        }
    }
    const Theme theme(palette());
    text_->document()->setDefaultStyleSheet(
        QString("p, ul { margin-top: 0; margin-bottom: 6px } h4 { margin-top: 8px; margin-bottom: 3px }"
                ".good { color: %1 } .bad { color: %2 } .muted { color: %3 }")
            .arg(theme.good.name(), theme.bad.name(), theme.mutedText.name()));
    text_->setHtml(html + checkHtml());
    buttons_->setVisible(record && !record->run.passed());
}

}  // namespace quantlens
