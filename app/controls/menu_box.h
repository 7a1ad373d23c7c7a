#pragma once

#include <QPushButton>

#include <functional>

class QStyleOptionComboBox;

namespace quantlens {

/// Looks like the combo boxes beside it, but opens a menu, for a choice that is more than one item of a list.
class MenuBox : public QPushButton {
    Q_OBJECT

public:
    /// `fill` is called each time the menu opens.
    explicit MenuBox(const std::function<void(QMenu&)>& fill);

    /// Long words are cut short.
    void setWords(const QString& words) { setText(QString(words).replace('&', "&&")); }

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QStyleOptionComboBox look() const;
};

}  // namespace quantlens
