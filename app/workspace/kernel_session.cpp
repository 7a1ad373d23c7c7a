#include "app/workspace/kernel_session.h"

#include <QFileInfo>

#include "app/workspace/workspace.h"
#include "core/analysis/synthetic_weight.h"
#include "core/io/sample_model.h"
#include "widgets/base/file_text.h"

namespace quantlens {
namespace {

constexpr int kRebuildCheckMilliseconds = 300;

/// The smallest, because a kernel that is being written may be very slow.
const TensorInfo* smallestMatrixIn(const Model& model, const Format& format) {
    const TensorInfo* smallest = nullptr;
    for (const TensorInfo& info : model.tensors()) {
        if (info.format == &format && info.problem.empty() && info.shape.rank() == 2 &&
            (smallest == nullptr || info.bytes < smallest->bytes)) {
            smallest = &info;
        }
    }
    return smallest;
}

RunRecord recordOfCase(const CheckCase& failing) {
    const TensorView& x = failing.truth.x;
    return {{.weight = weightInMemory("the kernel check", "failing case", failing.truth.weight),
             .activation = {.kind = ActivationKind::Given, .given = x},
             .truth = std::make_shared<const GroundTruth>(failing.truth)},
            failing.run};
}

}  // namespace

KernelSession::KernelSession(Workspace& workspace) : workspace_(workspace) {
    connect(&rebuildTimer_, &QTimer::timeout, this, &KernelSession::lookForRebuild);
    // The workspace drops the kernel on a weight of another format, and the user's choice must outlast that.
    connect(&workspace, &Workspace::weightChanged, this, [this] {
        if (chosen_ && fitsWeight()) {
            useKernel(kernel_);
        }
    });
    connect(&workspace, &Workspace::settingsChanged, this, [this] {
        if (fitsWeight()) {
            chosen_ = workspace_.settings().userKernel.has_value();
        }
    });
}

bool KernelSession::fitsWeight() const {
    return kernel_ && workspace_.weight() && &workspace_.weight()->view.format() == kernel_->format;
}

void KernelSession::useKernel(const std::optional<UserKernel>& kernel) {
    RunSettings settings = workspace_.settings();
    settings.userKernel = kernel;
    workspace_.setSettings(settings);
}

bool KernelSession::isCheckedIn(const RunRecord& record) const {
    return report_ && record.number > lastRunBeforeCheck_ && record.run.source == RunSource::UserKernel;
}

KernelSession::Stamp KernelSession::stampOf(const UserKernel& kernel) {
    const QFileInfo library(fromPath(kernel.library));
    return {library.lastModified(), library.size()};
}

void KernelSession::load(const UserKernel& kernel) {
    workspace_.jobs().start(
        Lane::Run, tr("Checking %1").arg(nameText(kernel.name())),
        [kernel](JobContext& job) { return checkKernel(kernel, &job.progress); },
        [this, kernel, stamp = stampOf(kernel)](CheckReport report) {
            checked_ = stamp;
            adopt(kernel, std::move(report));
        });
}

void KernelSession::checkAgain() {
    if (kernel_) {
        checked_ = stampOf(*kernel_);
        load(*kernel_);
    }
}

void KernelSession::unload() {
    rebuildTimer_.stop();
    kernel_.reset();
    report_.reset();
    failingRun_ = 0;
    useKernel(std::nullopt);
    emit changed();
}

void KernelSession::adopt(const UserKernel& kernel, CheckReport report) {
    kernel_ = kernel;
    report_ = std::make_shared<const CheckReport>(std::move(report));
    rebuildTimer_.start(kRebuildCheckMilliseconds);
    failingRun_ = 0;
    lastRunBeforeCheck_ = workspace_.runs().lastNumber();
    if (const std::optional<CheckFailure>& failure = report_->failure) {
        RunRecord record = recordOfCase(failure->found);
        if (record.run.call.outcome == CallOutcome::Returned) {
            record.diagnosis = failure->diagnosis;
        }
        if (failure->recovered) {
            record.recovered = std::make_shared<const RecoveredWeight>(*failure->recovered);
        }
        workspace_.addRun(std::move(record));
        failingRun_ = workspace_.selection().run->number;
    } else {
        selectFittingWeight();
    }
    useKernel(kernel);
    if (!report_->failure) {
        workspace_.run();
    }
    emit changed();
    emit checked();
}

void KernelSession::selectFittingWeight() {
    if (fitsWeight()) {
        return;
    }
    for (const Document& document : {workspace_.document(), Document{sampleModel()}}) {
        const TensorInfo* info = smallestMatrixIn(document.model, *kernel_->format);
        if (info != nullptr && loadsInPlace(document.model, info->name)) {
            workspace_.setWeight(loadWeight(document, info->name));
            return;
        }
    }
    workspace_.setWeight(weightInMemory("the kernel check", "generated", syntheticWeight(*kernel_->format, {48, 768})));
}

void KernelSession::lookForRebuild() {
    // A linker takes a moment to write the file, so wait until it has stopped changing.
    const Stamp now = stampOf(*kernel_);
    const bool settled = std::exchange(lastSeen_, now) == now && now.second > 0;
    if (settled && now != checked_ && !workspace_.jobs().busy(Lane::Run)) {
        checkAgain();
    }
}

}  // namespace quantlens
