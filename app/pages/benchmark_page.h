#pragma once

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSpinBox;
class QTableView;

namespace quantlens {

class BenchmarkResults;
class ElidedLabel;
class Plot;
class Workspace;
struct BenchmarkPlan;

/// Times kernels on a generated weight, and plots time against rows and a roofline as the results come in.
class BenchmarkPage : public QWidget {
    Q_OBJECT

public:
    explicit BenchmarkPage(Workspace& workspace);

private:
    [[nodiscard]] QLayout* makeControls();
    /// Throws an Error if a field cannot be read.
    [[nodiscard]] BenchmarkPlan plan() const;
    void start();
    void showResults();

    Workspace& workspace_;
    QComboBox* format_;
    QLineEdit* shape_;
    QLineEdit* rows_;
    QComboBox* order_;
    QComboBox* precision_;
    QComboBox* provider_;
    QSpinBox* threads_;
    QCheckBox* cold_;
    ElidedLabel* heading_;
    Plot* times_;
    Plot* roofline_;
    BenchmarkResults* results_;
    QTableView* table_;
};

}  // namespace quantlens
