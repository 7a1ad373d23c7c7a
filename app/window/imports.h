#pragma once

#include <QObject>

#include <filesystem>
#include <vector>

class QWidget;

namespace quantlens {

class ActivationDialog;
class CompareDialog;
class KernelDialog;
class KernelSession;
class RawDumpDialog;
class Workspace;

/// Every way in which a file comes into the workspace. A path that is given is filled into the dialog.
class Imports : public QObject {
    Q_OBJECT

public:
    Imports(QWidget& window, Workspace& workspace, KernelSession& kernels);

    void askForModel();
    void askForRawDump(const std::filesystem::path& path = {});
    void askForActivation(const std::filesystem::path& path = {});
    void askForComparison(const std::filesystem::path& input = {}, const std::filesystem::path& output = {});
    void askForKernel(const std::filesystem::path& library = {});

    /// Acts at once where the files leave no doubt, and asks otherwise. It never loads a library unasked.
    void drop(const std::vector<std::filesystem::path>& files, const QPoint& globalPosition);

private:
    void dropOneArray(const std::filesystem::path& path, const QPoint& globalPosition);
    void dropArrays(const std::vector<std::filesystem::path>& arrays);

    QWidget& window_;
    Workspace& workspace_;
    KernelSession& kernels_;
    RawDumpDialog* rawDump_ = nullptr;
    ActivationDialog* activation_ = nullptr;
    CompareDialog* compare_ = nullptr;
    KernelDialog* kernel_ = nullptr;
};

}  // namespace quantlens
