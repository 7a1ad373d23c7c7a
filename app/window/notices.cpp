#include "app/window/notices.h"

#include <QBoxLayout>

#include "app/controls/banner.h"
#include "app/workspace/workspace.h"
#include "widgets/base/text.h"

namespace quantlens {

Notices::Notices(Workspace& workspace)
    : workspace_(workspace),
      error_(new Banner(Banner::Tone::Error, this)),
      changed_(new Banner(Banner::Tone::Warning, this)),
      problems_(new Banner(Banner::Tone::Warning, this)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    for (Banner* banner : {error_, changed_, problems_}) {
        column->addWidget(banner);
    }

    connect(&workspace, &Workspace::failed, error_, &Banner::showMessage);
    // An error stays until the user asks for something else.
    connect(&workspace, &Workspace::weightChanged, error_, &QWidget::hide);
    connect(&workspace.jobs(), &Jobs::started, error_, [this](Lane lane) {
        if (lane != Lane::Inspect && lane != Lane::Shade && lane != Lane::Diagnose) {
            error_->hide();
        }
    });
    changed_->setOffer(tr("Reload"), [this] { workspace_.reload(); });
    connect(&workspace, &Workspace::fileChanged, this, [this] {
        changed_->showMessage(tr("The file has changed on disk, so what is shown is out of date."),
                              tr("Nothing runs on it until it is reloaded, which also drops its runs."));
    });
    connect(&workspace, &Workspace::modelChanged, this, &Notices::showProblemsOfModel);
}

void Notices::showProblemsOfModel() {
    for (Banner* banner : {error_, changed_, problems_}) {
        banner->hide();
    }
    QStringList problems;
    for (const std::string& problem : workspace_.model().problems()) {
        problems << toQString(problem);
    }
    if (!problems.isEmpty()) {
        problems_->showMessage(problems.join('\n'), tr("The tensors that are whole can still be used."));
    }
}

}  // namespace quantlens
