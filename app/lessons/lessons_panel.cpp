#include "app/lessons/lessons_panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "app/lessons/lesson_page.h"
#include "app/lessons/lesson_player.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/file_text.h"
#include "widgets/base/text.h"

namespace quantlens {

LessonsPanel::LessonsPanel(WindowHost& host, QWidget* parent)
    : QStackedWidget(parent),
      host_(host),
      player_(new LessonPlayer(host, this)),
      list_(new QListWidget),
      problems_(paragraphLabel()) {
    setAccessibleName(tr("Lessons"));
    list_->setAccessibleName(tr("Lessons to choose from"));
    list_->setWordWrap(true);
    list_->setSpacing(3);
    list_->setResizeMode(QListView::Adjust);
    list_->setTextElideMode(Qt::ElideNone);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* open = new QPushButton(tr("Open a lesson file…"));

    auto* menu = new QWidget;
    auto* column = new QVBoxLayout(menu);
    column->setContentsMargins(6, 6, 6, 6);
    column->addWidget(paragraphLabel(tr("Each lesson runs the real kernels in this window. Pick one to start.")));
    column->addWidget(list_, 1);
    column->addWidget(problems_);
    column->addWidget(open);
    addWidget(menu);
    addWidget(new LessonPage(*player_));

    const auto startItem = [this](const QListWidgetItem* item) {
        // Where one click activates, both signals come.
        if (player_->state() == LessonPlayer::State::Stopped) {
            startFromList(item->data(Qt::UserRole).toString());
        }
    };
    connect(list_, &QListWidget::itemClicked, this, startItem);
    connect(list_, &QListWidget::itemActivated, this, startItem);
    connect(open, &QPushButton::clicked, this, [this] {
        askToOpen(this, tr("Open a lesson"), tr("Lessons (*.json)"),
                  [this](const std::filesystem::path& path) { startFromList(fromPath(path)); });
    });
    connect(player_, &LessonPlayer::changed, this, [this] {
        const bool stopped = player_->state() == LessonPlayer::State::Stopped;
        if (stopped) {
            refreshList();
        }
        setCurrentIndex(stopped ? 0 : 1);
    });
}

void LessonsPanel::start(const std::string& id) {
    player_->start(LessonLibrary::load().find(toQString(id)));
    host_.reveal(Panel::Lessons);
}

void LessonsPanel::showEvent(QShowEvent* /*event*/) {
    refreshList();
}

void LessonsPanel::refreshList() {
    const LessonLibrary library = LessonLibrary::load();
    const int current = list_->currentRow();
    list_->clear();
    for (const Lesson& lesson : library.lessons) {
        auto* item = new QListWidgetItem(QString::number(list_->count() + 1) + ". " + lesson.title, list_);
        item->setData(Qt::UserRole, lesson.id);
        item->setToolTip(plainTooltip(lesson.summary));
    }
    list_->setCurrentRow(current);
    // Only the first, since more would leave the list no room.
    QString message = library.problems.empty() ? QString() : "⚠ " + library.problems.front().message;
    if (const std::int64_t more = std::ssize(library.problems) - 1; more > 0) {
        message += '\n' + tr("“quantlens lessons” names the faults in %1.").arg(countText(more, tr("more file")));
    }
    problems_->setText(message);
    problems_->setVisible(!message.isEmpty());
}

void LessonsPanel::startFromList(const QString& idOrPath) {
    try {
        start(idOrPath.toStdString());
    } catch (const Error& error) {
        problems_->setText("⚠ " + toQString(error.what()));
        problems_->show();
    }
}

}  // namespace quantlens
