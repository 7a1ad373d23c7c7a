#pragma once

#include <QObject>

#include <filesystem>
#include <functional>
#include <string>

#include "app/window/report.h"

class QWidget;

namespace quantlens {

class Insight;
class KernelSession;
class Workspace;

/// Every way in which something of the workspace goes out to a file or the clipboard.
class Exports : public QObject {
    Q_OBJECT

public:
    Exports(QWidget& window, Workspace& workspace, Insight& insight, KernelSession& kernels);

    /// The selected weight, as quantized, in a GGUF of its own.
    void saveWeight();
    void saveReport();
    /// The selected run's operands and output as files, or the smallest failing case if a kernel check made the run.
    void saveCase();
    void copyCommand();
    /// Asks where to put the text that `make` gives, which is called on another thread.
    void saveText(const QString& title, const QString& suggestion, const std::function<std::string()>& make);

signals:
    void done(const QString& message);

private:
    void afterEarlierWrites(const std::function<void()>& start);
    void drawAndWrite(const Report& report, const std::filesystem::path& path);
    /// Writes off the UI thread, after any earlier write. `write` may return a command to put on the clipboard.
    void writeLater(const std::filesystem::path& path, const std::function<std::string(Progress&)>& write);

    QWidget& window_;
    Workspace& workspace_;
    Insight& insight_;
    KernelSession& kernels_;
    /// Of the report that is being drawn.
    std::optional<ReportViews> reportViews_;
};

}  // namespace quantlens
