#pragma once

#include <QTimer>
#include <QWidget>

class QTableView;

namespace quantlens {

class RunModel;
class Workspace;

/// The runs so far. Selecting one row shows that run, and selecting two shows them side by side.
class RunTable : public QWidget {
    Q_OBJECT

public:
    explicit RunTable(Workspace& workspace);

    [[nodiscard]] QSize minimumSizeHint() const override;

private:
    void addRowActions();
    [[nodiscard]] QList<int> selectedNumbers() const;
    void showSelection();
    void storeSelection();

    Workspace& workspace_;
    RunModel* model_;
    QTableView* table_;
    QTimer fitTimer_;
    bool following_ = false;
};

}  // namespace quantlens
