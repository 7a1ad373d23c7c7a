#pragma once

#include <QWidget>

class QComboBox;
class QPushButton;
class QSpinBox;

namespace quantlens {

class ElidedLabel;
class Workspace;

/// Names the selected weight, picks one matrix of a stack, and quantizes a dense weight on the spot.
class WeightHeader : public QWidget {
    Q_OBJECT

public:
    explicit WeightHeader(Workspace& workspace);

signals:
    void saveRequested();

private:
    void showWeight();

    Workspace& workspace_;
    ElidedLabel* title_;
    QSpinBox* matrix_;
    QComboBox* quantize_;
    QPushButton* save_;
};

}  // namespace quantlens
