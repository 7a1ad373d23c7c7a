#pragma once

#include <QWidget>

class QComboBox;
class QPushButton;
class QTableView;

namespace quantlens {

class RegistryModel;
class Workspace;
struct Kernel;

/// The registry: every kernel, whether this CPU can run it, and a way to run one of them on the selected weight.
class KernelsPage : public QWidget {
    Q_OBJECT

public:
    explicit KernelsPage(Workspace& workspace);

private:
    void followRun();
    void filter();
    /// Null unless the current row's kernel can run on the selected weight.
    [[nodiscard]] const Kernel* runnableKernel() const;
    void runCurrent();

    Workspace& workspace_;
    RegistryModel* model_;
    QTableView* table_;
    QComboBox* format_;
    QPushButton* run_;
};

}  // namespace quantlens
