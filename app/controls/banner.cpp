#include "app/controls/banner.h"

#include <QAccessible>
#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

#include "core/support/text.h"
#include "widgets/base/text.h"
#include "widgets/base/theme.h"

namespace quantlens {

Banner::Banner(Tone tone, QWidget* parent)
    : QFrame(parent), tone_(tone), label_(plainLabel()), offer_(new QPushButton) {
    setAccessibleName(tone == Tone::Error ? tr("Error") : tr("Warning"));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    auto* sign = plainLabel(tone == Tone::Error ? QStringLiteral("✖") : QStringLiteral("⚠"));
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long path has nowhere to wrap, and must not widen the window.
    label_->setMinimumWidth(1);

    auto* dismiss = new QToolButton;
    dismiss->setText(tr("Dismiss"));
    dismiss->setAutoRaise(true);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(offer_, &QPushButton::clicked, this, &QWidget::hide);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 5, 6, 5);
    row->addWidget(sign);
    row->addWidget(label_, 1);
    row->addWidget(offer_);
    row->addWidget(dismiss);
    offer_->setAutoDefault(false);
    offer_->hide();
    hide();
}

void Banner::showMessage(const QString& message, const QString& advice) {
    constexpr std::size_t kLongestMessage = 700;
    const QString safe = toQString(printableLines(shortened(message.toStdString(), kLongestMessage)));
    label_->setText(advice.isEmpty() ? safe : safe + '\n' + advice);
    setAccessibleDescription(text());
    show();
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void Banner::setOffer(const QString& text, const std::function<void()>& accept) {
    offer_->setText(text);
    offer_->show();
    connect(offer_, &QPushButton::clicked, this, accept);
}

QString Banner::text() const {
    return label_->text();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    const QColor color = tone_ == Tone::Error ? theme.bad : theme.warning;
    QPainter painter(this);
    painter.fillRect(rect(), theme.tint(color));
    painter.fillRect(QRect(0, 0, 4, height()), color);
}

}  // namespace quantlens
