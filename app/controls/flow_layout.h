#pragma once

#include <QLayout>

#include <vector>

namespace quantlens {

/// Lays items out like words, on as many lines as the width needs.
class FlowLayout : public QLayout {
public:
    FlowLayout() { setContentsMargins(0, 0, 0, 0); }
    ~FlowLayout() override { qDeleteAll(items_); }

    void addItem(QLayoutItem* item) override { items_.push_back(item); }
    [[nodiscard]] int count() const override { return static_cast<int>(items_.size()); }
    [[nodiscard]] QLayoutItem* itemAt(int index) const override { return index < count() ? items_[index] : nullptr; }
    QLayoutItem* takeAt(int index) override;

    [[nodiscard]] Qt::Orientations expandingDirections() const override { return Qt::Horizontal; }
    [[nodiscard]] bool hasHeightForWidth() const override { return true; }
    [[nodiscard]] int heightForWidth(int width) const override { return flow({0, 0, width, 0}, false); }
    [[nodiscard]] QSize minimumSize() const override;
    [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }
    void setGeometry(const QRect& rect) override;

private:
    /// Returns the height that the lines take.
    int flow(const QRect& rect, bool moveItems) const;

    std::vector<QLayoutItem*> items_;
};

/// A control with a caption before it, which also names it for screen readers. `definition` explains the term.
QWidget* captioned(const QString& caption, QWidget* control, const QString& definition);

}  // namespace quantlens
