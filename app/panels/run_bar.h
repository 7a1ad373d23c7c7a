#pragma once

#include <QWidget>

class QComboBox;
class QPushButton;
class QSpinBox;

namespace quantlens {

class KernelSession;
class Workspace;

/// The settings of the next run, and the buttons that start it. It holds no state: it edits the workspace's.
class RunBar : public QWidget {
    Q_OBJECT

public:
    RunBar(Workspace& workspace, KernelSession& kernels);

signals:
    void activationFileRequested();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void layOut();
    void store();
    void showSettings();
    void showProviders();

    Workspace& workspace_;
    KernelSession& kernels_;
    QSpinBox* rows_;
    QPushButton* activation_;
    QComboBox* order_;
    QComboBox* storage_;
    QComboBox* precision_;
    QComboBox* provider_;
    QPushButton* packs_;
    QPushButton* fault_;
    QSpinBox* threads_;
    int builtInProviders_ = 0;
};

}  // namespace quantlens
