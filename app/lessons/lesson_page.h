#pragma once

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QScrollArea;
class QSpinBox;
class QVBoxLayout;

namespace quantlens {

class LessonPlayer;

/// The step that a player is at: its question or its text and claim, the weight's shape and format, and the way on.
class LessonPage : public QWidget {
    Q_OBJECT

public:
    explicit LessonPage(LessonPlayer& player);

protected:
    void changeEvent(QEvent* event) override;

private:
    QLayout* makeWeightControls();
    QLayout* makeNavigation();
    /// With the choice that is marked, if any.
    void answer();
    void refresh();
    void refreshControls();
    void addQuestion(QVBoxLayout& body);
    void addResult(QVBoxLayout& body);
    void addAnswer(QVBoxLayout& body);

    LessonPlayer& player_;
    QLabel* title_;
    QScrollArea* scroll_;
    QComboBox* format_ = nullptr;
    QSpinBox* out_ = nullptr;
    QSpinBox* blocks_ = nullptr;
    QPushButton* back_ = nullptr;
    QPushButton* next_ = nullptr;
};

}  // namespace quantlens
