#pragma once

#include <QFrame>

#include <cstdint>
#include <functional>

class QLabel;
class QPushButton;

namespace quantlens {

/// A message in place, with the next step. It takes no room until it is shown, and never takes the focus.
class Banner : public QFrame {
    Q_OBJECT

public:
    enum class Tone : std::uint8_t { Error, Warning };

    Banner(Tone tone, QWidget* parent);

    void showMessage(const QString& message, const QString& advice = {});
    /// Adds a button, which also dismisses the message.
    void setOffer(const QString& text, const std::function<void()>& accept);
    [[nodiscard]] QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_;
    QLabel* label_;
    QPushButton* offer_;
};

}  // namespace quantlens
