#pragma once

#include <QWidget>

class QComboBox;
class QSpinBox;

namespace quantlens {

class KernelSession;
class MenuBox;
class Workspace;

/// The settings of the next run, and the buttons that start it. It holds no state: it edits the workspace's.
class RunBar : public QWidget {
    Q_OBJECT

public:
    RunBar(Workspace& workspace, KernelSession& kernels);

signals:
    void activationFileRequested();

protected:
    bool event(QEvent* event) override;

private:
    void layOut();
    void store();
    void showSettings();
    void showProviders();

    Workspace& workspace_;
    KernelSession& kernels_;
    QSpinBox* rows_;
    MenuBox* activation_;
    QComboBox* order_;
    QComboBox* storage_;
    QComboBox* precision_;
    QComboBox* provider_;
    MenuBox* packs_;
    QSpinBox* threads_;
    MenuBox* fault_;
    int builtInProviders_ = 0;
};

}  // namespace quantlens
