#pragma once

#include <QVariantAnimation>

#include "core/tensor/block_grid.h"
#include "widgets/base/view.h"

class QSlider;
class QToolButton;

namespace quantlens {

/// A relayout as a film that can be played, stepped and scrubbed: the blocks leave canonical memory in address order,
/// and fly to their slots in another order.
class BlockMotion : public View {
    Q_OBJECT

public:
    /// Past this, a block is too small to follow.
    static constexpr std::int64_t kMostBlocks = 4096;

    explicit BlockMotion(QWidget* parent = nullptr);

    /// Rewinds. With too many blocks the view is empty, and says so.
    void setGrid(BlockGrid grid, BlockOrder to);
    /// How many blocks have arrived. The fraction is how far the next has flown.
    [[nodiscard]] double position() const;
    void play();
    /// Flies one block forward or back.
    void step(int direction);

    /// The block that is flying or has just arrived, with both of its slots.
    [[nodiscard]] QString caption() const;
    /// Where a block is drawn now.
    [[nodiscard]] QRectF rectOf(BlockIndex block) const;
    [[nodiscard]] QSlider& slider() const { return *slider_; }
    [[nodiscard]] bool isEmpty() const override { return grid_.count() == 0; }
    [[nodiscard]] QSize sizeHint() const override { return {560, 220}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {260, 130}; }

protected:
    void paintContent(QPainter& painter) override;

private:
    void glideTo(std::int64_t blocks, double secondsPerBlock);
    [[nodiscard]] QRectF sideRect(BlockOrder order) const;
    [[nodiscard]] QRectF slotRect(BlockOrder order, BlockIndex block) const;

    BlockGrid grid_;
    BlockOrder to_ = BlockOrder::InputBlockMajor;
    QWidget* controls_;
    QToolButton* play_;
    QSlider* slider_;
    QVariantAnimation glide_;
};

}  // namespace quantlens
