#pragma once

#include <QPainter>

#include "widgets/base/theme.h"
#include "widgets/inspector/anatomy_layout.h"
#include "widgets/inspector/highlight.h"

namespace quantlens {

/// One frame of a block's tables.
struct AnatomyPainter {
    QPainter& painter;
    const Theme& theme;
    const BlockAnatomy& anatomy;
    const AnatomyLayout& layout;
    const Highlight& lit;

    /// The cells that touch `exposed`.
    void paint(const QRect& exposed) const;

private:
    void paintMargin(const AnatomyTable& table) const;
    void paintByte(int index) const;
    void paintItem(const QRectF& cell, FieldItem item) const;
    void paintWeight(const QRectF& cell, int element, bool withValue, float largest) const;
    void paintCell(const QRectF& cell, const QColor& fill, const QString& text, bool outlined) const;
};

}  // namespace quantlens
