#pragma once

#include <QWidget>

namespace quantlens {

/// Frames a widget for a few seconds, in place of any that was framed before in its window.
class Spotlight : public QWidget {
    Q_OBJECT

public:
    explicit Spotlight(QWidget& target);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
};

}  // namespace quantlens
