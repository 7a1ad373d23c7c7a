#pragma once

#include <QTimer>
#include <QWidget>

#include <functional>
#include <memory>
#include <vector>

#include "core/analysis/audit.h"

class QLabel;
class QTableView;

namespace quantlens {

class AuditModel;
class Workspace;

/// Every tensor of the open model: its health, its kernel and its verdict. A row leads to the tensor and the block.
class AuditPage : public QWidget {
    Q_OBJECT

public:
    explicit AuditPage(Workspace& workspace);

    void start();

signals:
    void tensorChosen();
    /// Any thread may call `make`.
    void exportRequested(const QString& title, const QString& suggestion, const std::function<std::string()>& make);

private:
    void reset();
    void showArrivals();
    void showSummary();
    void showRow(const QModelIndex& index);
    void goTo(const QModelIndex& index);

    Workspace& workspace_;
    AuditModel* model_;
    QTableView* table_;
    QLabel* summary_;
    QLabel* detail_;
    QWidget* exportButtons_;
    /// Rows go into the table a few times a second, because thousands of tensors can be done in that time.
    std::vector<AuditRow> arrivals_;
    QTimer arrivalTimer_;
    bool started_ = false;
    /// Null until it has finished.
    std::shared_ptr<const Audit> audit_;
};

}  // namespace quantlens
