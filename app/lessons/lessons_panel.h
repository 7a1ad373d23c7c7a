#pragma once

#include <QStackedWidget>

#include <string>

#include "app/lessons/lesson_library.h"

class QLabel;
class QListWidget;

namespace quantlens {

class LessonPlayer;

/// The list of lessons, which gives way to the one that is being played.
class LessonsPanel : public QStackedWidget {
    Q_OBJECT

public:
    explicit LessonsPanel(WindowHost& host, QWidget* parent = nullptr);

    /// By its id, or by the path of its file. Throws an Error that lists the ids, or says what is wrong with the file.
    void start(const std::string& id);
    [[nodiscard]] LessonPlayer& player() const { return *player_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Reads the files again, so that a teacher sees an edit without a restart.
    void refreshList();
    void startFromList(const QString& idOrPath);

    WindowHost& host_;
    LessonPlayer* player_;
    QListWidget* list_;
    QLabel* problems_;
};

}  // namespace quantlens
