#pragma once

#include <QWidget>

class QTextBrowser;

namespace quantlens {

class Insight;
class KernelSession;
class Workspace;

/// The selected run's verdict and its cause in plain words, and how the user's kernel did in its check.
class DiagnosisPanel : public QWidget {
    Q_OBJECT

public:
    DiagnosisPanel(Workspace& workspace, Insight& insight, KernelSession& kernels);

signals:
    void caseExportRequested();

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();
    [[nodiscard]] QString checkHtml() const;

    Workspace& workspace_;
    Insight& insight_;
    KernelSession& kernels_;
    QTextBrowser* text_;
    QWidget* buttons_;
};

}  // namespace quantlens
