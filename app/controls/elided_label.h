#pragma once

#include <QWidget>

namespace quantlens {

/// One line, a bold lead and a plain rest, that is cut with an ellipsis instead of widening its window.
class ElidedLabel : public QWidget {
    Q_OBJECT

public:
    explicit ElidedLabel(QWidget* parent = nullptr);

    void setText(const QString& lead, const QString& rest = {});
    [[nodiscard]] QString text() const { return accessibleName(); }

    [[nodiscard]] QSize sizeHint() const override { return {80, fontMetrics().height() + 4}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString lead_;
    QString rest_;
};

}  // namespace quantlens
