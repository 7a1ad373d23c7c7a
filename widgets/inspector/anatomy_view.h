#pragma once

#include <QWidget>

#include <memory>
#include <optional>

#include "widgets/inspector/anatomy_layout.h"
#include "widgets/inspector/highlight.h"

namespace quantlens {

/// The drawn part of the inspector: tables of a block's bytes, field items and weights, which light each other.
class AnatomyView : public QWidget {
    Q_OBJECT

public:
    explicit AnatomyView(QWidget* parent = nullptr);

    void setAnatomy(std::shared_ptr<const BlockAnatomy> anatomy);
    void setSelectedElement(std::optional<int> element);

    /// What is lit by the pointer, or else by the selection.
    [[nodiscard]] const Highlight& lit() const { return lit_; }
    [[nodiscard]] const AnatomyLayout& tables() const { return layout_; }

signals:
    void litChanged();
    void elementSelected(int element);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOut();
    void light(Highlight highlight);
    void lightSelection();
    void select(int element);
    [[nodiscard]] std::optional<Highlight> highlightAt(QPointF point) const;

    std::shared_ptr<const BlockAnatomy> anatomy_;
    AnatomyLayout layout_;
    std::optional<int> selected_;
    Highlight lit_;
};

}  // namespace quantlens
