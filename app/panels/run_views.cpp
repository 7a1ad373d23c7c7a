#include "app/panels/run_views.h"

#include "widgets/base/file_text.h"
#include "widgets/base/text.h"
#include "widgets/dispatch_path.h"
#include "widgets/models/run_model.h"

namespace quantlens {

void showPath(DispatchPath& path, const RunPtr& record) {
    if (!record) {
        path.clear();
        return;
    }
    const Run& run = record->run;
    const DispatchOutcome outcome{run.seconds > 0 ? std::optional(run.seconds * 1000) : std::nullopt, run.passed(),
                                  verdictText(run), toQString(idsOf(run.settings.faults, " + "))};
    if (run.source == RunSource::Dispatcher) {
        path.setTrace(run.trace, outcome);
    } else {
        path.setExternal(record->truth->x.shape(), nameText(run.name), outcome);
    }
}

QString runLead(const RunRecord& record) {
    return QObject::tr("Run %1  %2 %3")
        .arg(record.number)
        .arg(record.run.passed() ? "✓" : "✗", verdictText(record.run));
}

QString runDetails(const RunRecord& record) {
    const Run& run = record.run;
    if (!run.settings.faults.empty()) {
        return QObject::tr("fault %1").arg(toQString(idsOf(run.settings.faults, " + ")));
    }
    return run.seconds > 0 ? nameText(run.name) + ", " + timeText(run.seconds * 1000) : nameText(run.name);
}

}  // namespace quantlens
