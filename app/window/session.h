#pragma once

#include "app/window/exports.h"
#include "app/window/imports.h"
#include "app/workspace/insight.h"
#include "app/workspace/kernel_session.h"
#include "app/workspace/workspace.h"

namespace quantlens {

/// The parts of a window that are not widgets.
struct Session {
    explicit Session(QWidget& window)
        : imports(window, workspace, kernels), exports(window, workspace, insight, kernels) {}

    Workspace workspace;
    Insight insight{workspace};
    KernelSession kernels{workspace};
    Imports imports;
    Exports exports;
};

}  // namespace quantlens
