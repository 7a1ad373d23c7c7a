#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeView;

namespace quantlens {

class TensorTreeModel;
class Workspace;

/// The open model's tensors, with a filter. Moving to one selects it.
class TensorPanel : public QWidget {
    Q_OBJECT

public:
    explicit TensorPanel(Workspace& workspace);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void rebuild();
    void followWeight();
    void select(const QModelIndex& index);
    void enterTree();
    void fitColumnsToNames();

    Workspace& workspace_;
    TensorTreeModel* model_;
    QLineEdit* filter_;
    QTreeView* tree_;
    QLabel* summary_;
    bool following_ = false;
};

}  // namespace quantlens
