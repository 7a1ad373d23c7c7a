#pragma once

#include <QPushButton>

#include <functional>

namespace quantlens {

/// Looks like the combo boxes beside it, but opens a menu, for a choice that is more than one item of a list.
class MenuBox : public QPushButton {
    Q_OBJECT

public:
    /// `fill` is called each time the menu opens.
    explicit MenuBox(const std::function<void(QMenu&)>& fill);

    /// Long words are cut short.
    void setWords(const QString& words) { setText(QString(words).replace('&', "&&")); }

    [[nodiscard]] QSize sizeHint() const override { return sizeFor(36); }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeFor(10); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QString words() const;
    [[nodiscard]] QSize sizeFor(int mostCharacters) const;
};

}  // namespace quantlens
