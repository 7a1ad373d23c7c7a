#pragma once

#include <QWidget>

#include <memory>
#include <optional>

#include "core/analysis/block_anatomy.h"

namespace quantlens {

struct Theme;

/// The drawn part of the inspector: tables of a block's bytes, field items and weights, which light each other.
class AnatomyView : public QWidget {
    Q_OBJECT

public:
    explicit AnatomyView(QWidget* parent = nullptr);

    void setAnatomy(std::shared_ptr<const BlockAnatomy> anatomy);
    void setSelectedElement(std::optional<int> element);

    /// What is lit by the pointer, or else by the selection.
    [[nodiscard]] const BlockBits& litBits() const { return lit_.bits; }
    [[nodiscard]] const std::bitset<kMaxBlockSize>& litWeights() const { return lit_.weights; }
    [[nodiscard]] const QString& explanation() const { return lit_.words; }

    [[nodiscard]] QRectF rectOfBit(int bit) const;
    [[nodiscard]] QRectF rectOfWeight(int element) const;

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
    /// Equal cells in rows, with a name in the margin.
    struct Table {
        enum class Kind : std::uint8_t { Bytes, Items, WeightColors, WeightValues };

        Kind kind;
        int field;
        int count;
        int columns;
        QRectF firstCell;

        [[nodiscard]] QRectF cell(int index) const;
        [[nodiscard]] std::optional<int> indexAt(QPointF point) const;
    };
    struct Lit {
        BlockBits bits;
        std::bitset<kMaxBlockSize> weights;
        std::vector<FieldItem> items;
        QString words;
    };

    [[nodiscard]] QFont hexFont() const;
    void layOut();
    void light(Lit lit);
    [[nodiscard]] Lit litByWeight(std::optional<int> element) const;
    [[nodiscard]] Lit litByItems(const std::vector<FieldItem>& items) const;
    [[nodiscard]] std::optional<Lit> litAt(QPointF point) const;
    [[nodiscard]] const Table& bytesTable() const { return tables_[0]; }
    /// The coloured weights, or a dense format's one value.
    [[nodiscard]] const Table& weightsTable() const { return tables_[1]; }

    void paintMargin(QPainter& painter, const Theme& theme, const Table& table) const;
    void paintByte(QPainter& painter, const Theme& theme, int index) const;
    void paintCell(QPainter& painter, const Theme& theme, const Table& table, int index) const;

    std::shared_ptr<const BlockAnatomy> anatomy_;
    std::vector<Table> tables_;
    std::optional<int> selected_;
    Lit lit_;
    float largestWeight_ = 0;
};

}  // namespace quantlens
