#include "app/lessons/lesson_page.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QLabel>
#include <QPushButton>
#include <QRadioButton>
#include <QScrollArea>
#include <QSpinBox>

#include "app/lessons/lesson_player.h"
#include "widgets/base/indicator_style.h"
#include "widgets/base/text.h"
#include "widgets/base/theme.h"

namespace quantlens {
namespace {

/// A paragraph on a tint of `color`, with a bar of it down the left.
QLabel* calloutLabel(const QString& text, const QColor& color, const Theme& theme, const char* objectName) {
    QLabel* label = paragraphLabel(text);
    label->setObjectName(objectName);
    label->setStyleSheet(QString("QLabel { color: %1; background: %2; border-left: 3px solid %3; padding: 5px 2px; }")
                             .arg(theme.text.name(), theme.tint(color, 0.12).name(), color.name()));
    return label;
}

/// The text of a radio button, whose own text cannot wrap.
class ChoiceText : public QLabel {
public:
    explicit ChoiceText(QRadioButton* button) : button_(button) {
        setTextFormat(Qt::PlainText);
        setWordWrap(true);
        setText(button->accessibleName());
    }

protected:
    void mousePressEvent(QMouseEvent* /*event*/) override { button_->click(); }

private:
    QRadioButton* button_;
};

QPushButton* lessonButton(const QString& text, const char* objectName) {
    auto* button = new QPushButton(text);
    button->setObjectName(objectName);
    button->setMinimumWidth(button->fontMetrics().horizontalAdvance(text) + 16);
    return button;
}

}  // namespace

LessonPage::LessonPage(LessonPlayer& player) : player_(player), title_(paragraphLabel()), scroll_(new QScrollArea) {
    scroll_->setWidgetResizable(true);
    scroll_->setBackgroundRole(QPalette::Base);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll_->setAccessibleName(tr("The lesson's step"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 6, 6, 6);
    column->addWidget(title_);
    column->addWidget(scroll_, 1);
    column->addLayout(makeWeightControls());
    column->addLayout(makeNavigation());
    connect(&player_, &LessonPlayer::changed, this, &LessonPage::refresh);
    // Queued, since answering cancels the run that is just being started.
    connect(&player_, &LessonPlayer::runPressed, this, &LessonPage::answer, Qt::QueuedConnection);
}

void LessonPage::answer() {
    const QList<QRadioButton*> choices = scroll_->widget()->findChildren<QRadioButton*>();
    player_.answer(static_cast<int>(std::ranges::find_if(choices, &QRadioButton::isChecked) - choices.begin()));
}

void LessonPage::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        QMetaObject::invokeMethod(this, &LessonPage::refresh, Qt::QueuedConnection);
    }
}

QLayout* LessonPage::makeWeightControls() {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(4);
    grid->setVerticalSpacing(1);
    const auto add = [grid](int column, const QString& caption, QWidget* control, const QString& name) {
        QLabel* label = plainLabel(caption);
        label->setBuddy(control);
        control->setAccessibleName(name);
        control->setToolTip(tr("%1. Change it at any step, and the step runs again.").arg(name));
        grid->addWidget(label, 0, column);
        grid->addWidget(control, 1, column);
    };
    const auto addNumber = [&](int column, const QString& caption, const char* key, int most, const QString& name) {
        auto* box = new QSpinBox;
        box->setObjectName(key);
        box->setRange(1, most);
        box->setKeyboardTracking(false);
        connect(box, &QSpinBox::valueChanged, this, [this, key](int value) { player_.change({{key, value}}); });
        add(column, caption, box, name);
        return box;
    };
    format_ = new QComboBox;
    for (const Format* format : allFormats()) {
        if (format->isPacked()) {
            format_->addItem(toQString(format->name));
        }
    }
    connect(format_, &QComboBox::currentTextChanged, this,
            [this](const QString& name) { player_.change({{"format", name}}); });
    add(0, tr("Format"), format_, tr("The weight's format"));
    out_ = addNumber(1, tr("Outputs N"), "out", kMostLessonOutputs, tr("N, the weight's output rows"));
    blocks_ = addNumber(2, tr("Blocks B"), "blocks", kMostLessonBlocks, tr("B, the blocks in each row"));
    return grid;
}

QLayout* LessonPage::makeNavigation() {
    QPushButton* leave = lessonButton(tr("Leave"), "leave");
    QPushButton* reset = lessonButton(tr("Reset"), "reset");
    back_ = lessonButton(tr("Back"), "back");
    next_ = lessonButton(tr("Finish"), "next");
    leave->setToolTip(tr("Leave the lesson, and put the window back as it was"));
    reset->setToolTip(tr("Run the step again with the lesson's own shape and format"));
    connect(leave, &QPushButton::clicked, &player_, &LessonPlayer::stop);
    connect(reset, &QPushButton::clicked, &player_, &LessonPlayer::undoChanges);
    connect(back_, &QPushButton::clicked, this, [this] { player_.goTo(player_.stepIndex() - 1); });
    connect(next_, &QPushButton::clicked, this, [this] {
        if (player_.state() == LessonPlayer::State::Asking) {
            answer();
        } else if (player_.stepIndex() + 1 < std::ssize(player_.lesson().steps)) {
            player_.goTo(player_.stepIndex() + 1);
        } else {
            player_.stop();
        }
    });
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    for (QPushButton* button : {leave, reset, back_, next_}) {
        row->addWidget(button);
    }
    return row;
}

void LessonPage::refresh() {
    using enum LessonPlayer::State;
    if (player_.state() == Stopped) {
        return;
    }
    refreshControls();
    auto* content = new QWidget;
    auto* body = new QVBoxLayout(content);
    body->setContentsMargins(7, 7, 7, 7);
    body->setSpacing(8);
    QLabel* heading = headingLabel(player_.step().title);
    heading->setWordWrap(true);
    body->addWidget(heading);
    if (player_.isAway()) {
        const Theme theme(palette());
        body->addWidget(calloutLabel(tr("⚠ The window has moved on from this step."), theme.warning, theme, "away"));
        QPushButton* again = lessonButton(tr("Show the step again"), "again");
        // Queued, since playing replaces this button.
        connect(again, &QPushButton::clicked, &player_, &LessonPlayer::play, Qt::QueuedConnection);
        body->addWidget(again);
    }
    if (player_.state() == Running) {
        body->addWidget(paragraphLabel(tr("Running…")));
    } else if (player_.state() == Failed) {
        const Theme theme(palette());
        body->addWidget(calloutLabel("⚠ " + player_.problem(), theme.warning, theme, "problem"));
    } else if (player_.state() == Asking) {
        addQuestion(*body);
    } else {
        addResult(*body);
    }
    body->addStretch();
    scroll_->setWidget(content);
}

void LessonPage::refreshControls() {
    const Lesson& lesson = player_.lesson();
    const int step = player_.stepIndex();
    title_->setText(
        tr("%1\nStep %2 of %3").arg(lesson.title, countText(step + 1), countText(std::ssize(lesson.steps))));
    const LessonWeight weight = player_.setup().weight;
    const std::array quiet{QSignalBlocker(format_), QSignalBlocker(out_), QSignalBlocker(blocks_)};
    format_->setCurrentText(toQString(weight.format->name));
    out_->setValue(static_cast<int>(weight.out));
    blocks_->setValue(static_cast<int>(weight.blocks));
    back_->setEnabled(step > 0);
    const QString onward = step + 1 < std::ssize(lesson.steps) ? tr("Next") : tr("Finish");
    next_->setText(player_.state() == LessonPlayer::State::Asking ? tr("Run") : onward);
}

void LessonPage::addQuestion(QVBoxLayout& body) {
    body.addWidget(paragraphLabel(fillIn(player_.step().question, player_.facts())));
    for (const Statement& choice : player_.step().choices) {
        auto* button = new QRadioButton;
        outlineIndicator(*button);
        button->setAccessibleName(fillIn(choice.text, player_.facts()));
        auto* row = new QHBoxLayout;
        row->setSpacing(5);
        row->addWidget(button, 0, Qt::AlignTop);
        row->addWidget(new ChoiceText(button), 1);
        body.addLayout(row);
    }
    body.addWidget(paragraphLabel(tr("Predict, then press Run.")));
}

void LessonPage::addResult(QVBoxLayout& body) {
    const Theme theme(palette());
    const LessonStep& step = player_.step();
    const Facts& facts = player_.facts();
    if (!step.choices.empty()) {
        addAnswer(body);
    }
    const bool holds = step.claim.holds(facts);
    // Before the text, which was written for the lesson's own run.
    if (!holds) {
        body.addWidget(calloutLabel(tr("⚠ The step comes out differently here: %1").arg(step.whyNot(facts)),
                                    theme.warning, theme, "otherwise"));
    }
    QLabel* text = paragraphLabel(fillIn(step.text, facts));
    text->setObjectName("text");
    body.addWidget(text);
    if (holds) {
        body.addWidget(calloutLabel(fillIn(step.claim.text, facts), theme.accent, theme, "claim"));
    }
}

void LessonPage::addAnswer(QVBoxLayout& body) {
    const Theme theme(palette());
    const std::vector<Statement>& choices = player_.step().choices;
    const Facts& facts = player_.facts();
    body.addWidget(paragraphLabel(fillIn(player_.step().question, facts)));
    const int chosen = player_.chosen().value_or(-1);
    const bool predicted = chosen >= 0 && chosen < std::ssize(choices);
    if (predicted && choices[chosen].holds(facts)) {
        body.addWidget(calloutLabel(tr("✓ As you predicted: %1").arg(fillIn(choices[chosen].text, facts)), theme.good,
                                    theme, "prediction"));
        return;
    }
    const auto right = std::ranges::find_if(choices, [&](const Statement& choice) { return choice.holds(facts); });
    const QString answer =
        tr("Answer: %1").arg(right != choices.end() ? fillIn(right->text, facts) : tr("none of the choices"));
    body.addWidget(
        predicted ? calloutLabel(tr("✗ You predicted: %1").arg(fillIn(choices[chosen].text, facts)) + '\n' + answer,
                                 theme.bad, theme, "prediction")
                  : calloutLabel(answer, theme.mutedText, theme, "prediction"));
}

}  // namespace quantlens
