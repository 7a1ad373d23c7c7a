#include "app/controls/job_status.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "app/workspace/jobs.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

constexpr int kRefreshMilliseconds = 120;
constexpr int kProgressSteps = 1000;

}  // namespace

JobStatus::JobStatus(Jobs& jobs, QWidget* parent)
    : QWidget(parent), jobs_(jobs), title_(plainLabel()), bar_(new QProgressBar) {
    bar_->setAccessibleName(tr("Progress"));
    bar_->setFixedSize(180, fontMetrics().height());
    bar_->setRange(0, kProgressSteps);
    bar_->setTextVisible(false);
    title_->setMinimumWidth(1);
    auto* cancel = new QToolButton;
    cancel->setText(tr("Cancel"));
    cancel->setToolTip(tr("Stop the work that is under way (Esc)"));
    connect(cancel, &QToolButton::clicked, &jobs, &Jobs::cancelAll);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(title_);
    row->addWidget(bar_);
    row->addWidget(cancel);
    // Keeps the status bar's height, so that the window is not laid out again whenever work starts.
    parent->setMinimumHeight(sizeHint().height() + 5);
    hide();

    timer_.setInterval(kRefreshMilliseconds);
    connect(&timer_, &QTimer::timeout, this, &JobStatus::refresh);
    connect(&jobs, &Jobs::changed, this, [this] {
        if (!jobs_.busy()) {
            timer_.stop();
            hide();
        } else if (!timer_.isActive()) {
            timer_.start();
        }
    });
}

void JobStatus::refresh() {
    if (const auto status = jobs_.status()) {
        title_->setText(status->title + QStringLiteral("…"));
        bar_->setValue(static_cast<int>(status->fraction * kProgressSteps));
        show();
    }
}

}  // namespace quantlens
