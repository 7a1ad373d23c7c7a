#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace quantlens {

class Jobs;

/// What is being worked on, how far it is, and a button that cancels it. Work that is over at once never shows.
class JobStatus : public QWidget {
    Q_OBJECT

public:
    JobStatus(Jobs& jobs, QWidget* parent);

private:
    void refresh();

    Jobs& jobs_;
    QTimer timer_;
    QLabel* title_;
    QProgressBar* bar_;
};

}  // namespace quantlens
