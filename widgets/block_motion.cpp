#include "widgets/block_motion.h"

#include <QBoxLayout>
#include <QPainter>
#include <QSlider>
#include <QToolButton>

#include <cmath>

#include "widgets/base/text.h"
#include "widgets/canvas/cell_colors.h"
#include "widgets/grids/block_placement.h"

namespace quantlens {
namespace {

constexpr int kTicksPerBlock = 32;
constexpr double kSecondsPerBlock = 0.45;
constexpr double kLongestFilmSeconds = 15;

}  // namespace

BlockMotion::BlockMotion(QWidget* parent)
    : View(tr("Blocks moving"),
           tr("Pick a weight of up to %1 to watch them move.").arg(countText(kMostBlocks, "block")), parent),
      controls_(new QWidget(this)),
      slider_(new QSlider(Qt::Horizontal)) {
    auto* row = new QHBoxLayout(controls_);
    row->setContentsMargins(6, 0, 6, 2);
    const auto addButton = [&](const QString& text, const QString& name, const auto& action) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setAccessibleName(name);
        button->setToolTip(name);
        connect(button, &QToolButton::clicked, this, action);
        row->addWidget(button);
        return button;
    };
    play_ = addButton(tr("Play"), tr("Play or pause"),
                      [this] { glide_.state() == QAbstractAnimation::Running ? glide_.stop() : play(); });
    play_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Pause")) + 20);
    addButton("◀", tr("One block back"), [this] { step(-1); });
    addButton("▶", tr("One block on"), [this] { step(1); });
    slider_->setAccessibleName(tr("Blocks moved"));
    slider_->setSingleStep(kTicksPerBlock);
    row->addWidget(slider_, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addStretch();
    column->addWidget(controls_);
    controls_->hide();

    connect(slider_, &QSlider::valueChanged, this, [this] {
        setAccessibleDescription(caption());
        update();
    });
    connect(slider_, &QSlider::actionTriggered, &glide_, &QAbstractAnimation::stop);
    connect(&glide_, &QVariantAnimation::valueChanged, this, [this](const QVariant& ticks) {
        if (glide_.state() == QAbstractAnimation::Running) {
            slider_->setValue(ticks.toInt());
        }
    });
    connect(&glide_, &QAbstractAnimation::stateChanged, play_, [button = play_](QAbstractAnimation::State state) {
        button->setText(state == QAbstractAnimation::Running ? tr("Pause") : tr("Play"));
    });
}

void BlockMotion::setGrid(BlockGrid grid, BlockOrder to) {
    glide_.stop();
    grid_ = grid.count() <= kMostBlocks ? grid : BlockGrid{};
    to_ = to;
    slider_->setValue(0);
    slider_->setMaximum(static_cast<int>(grid_.count()) * kTicksPerBlock);
    slider_->setPageStep(static_cast<int>(grid_.blocksPerRow) * kTicksPerBlock);
    controls_->setVisible(!isEmpty());
    update();
}

double BlockMotion::position() const {
    return static_cast<double>(slider_->value()) / kTicksPerBlock;
}

void BlockMotion::play() {
    if (slider_->value() == slider_->maximum()) {
        slider_->setValue(0);
    }
    glideTo(grid_.count(), std::min(kSecondsPerBlock, kLongestFilmSeconds / static_cast<double>(grid_.count())));
}

void BlockMotion::step(int direction) {
    const double from = direction > 0 ? std::floor(position()) : std::ceil(position());
    glideTo(std::clamp<std::int64_t>(static_cast<std::int64_t>(from) + direction, 0, grid_.count()),
            kSecondsPerBlock / 2);
}

void BlockMotion::glideTo(std::int64_t blocks, double secondsPerBlock) {
    glide_.stop();
    glide_.setStartValue(slider_->value());
    glide_.setEndValue(static_cast<int>(blocks) * kTicksPerBlock);
    glide_.setDuration(qRound(1000 * secondsPerBlock * std::abs(static_cast<double>(blocks) - position())));
    glide_.start();
}

QString BlockMotion::caption() const {
    if (slider_->value() == 0) {
        return tr("%1, in canonical order. Play, step or drag.").arg(countText(grid_.count(), "block"));
    }
    const std::int64_t from = (slider_->value() - 1) / kTicksPerBlock;
    const BlockIndex block = grid_.blockAt(BlockOrder::Canonical, from);
    const std::int64_t to = grid_.slotOf(to_, block);
    const auto sum = [](std::int64_t index, std::int64_t stride, std::int64_t rest) {
        return QString("%1·%2 + %3 = ").arg(index).arg(stride).arg(rest);
    };
    return tr("Block %1: slot %2 → slot %3%4")
        .arg(pairText(block.row, block.block), sum(block.row, grid_.blocksPerRow, block.block) + countText(from),
             (to_ == BlockOrder::InputBlockMajor ? sum(block.block, grid_.rows, block.row) : QString()) + countText(to),
             from == to ? tr(", so it stays") : QString());
}

QRectF BlockMotion::sideRect(BlockOrder order) const {
    constexpr double kMargin = 8;
    constexpr double kGap = 36;
    const double line = fontMetrics().height() + 5;
    const double side = (width() - 2 * kMargin - kGap) / 2;
    return {order == BlockOrder::Canonical ? kMargin : kMargin + side + kGap, line, side, controls_->y() - 2 * line};
}

QRectF BlockMotion::slotRect(BlockOrder order, BlockIndex block) const {
    const BlockPlacement placement{grid_, order, order};
    const QRectF side = sideRect(order);
    const auto columns = static_cast<double>(placement.slotsPerRow());
    const QSizeF size(side.width() / columns, side.height() / std::ceil(static_cast<double>(grid_.count()) / columns));
    const Cell cell = placement.cellOf(block);
    const auto lessGap = [](double length) { return length - std::min(std::floor(length / 4), 2.0); };
    return {side.left() + static_cast<double>(cell.column) * size.width(),
            side.top() + static_cast<double>(cell.row) * size.height(), lessGap(size.width()), lessGap(size.height())};
}

QRectF BlockMotion::rectOf(BlockIndex block) const {
    const double flown =
        std::clamp(position() - static_cast<double>(grid_.slotOf(BlockOrder::Canonical, block)), 0.0, 1.0);
    const double eased = flown * flown * (3 - 2 * flown);
    const QRectF from = slotRect(BlockOrder::Canonical, block);
    const QRectF to = slotRect(to_, block);
    return {from.topLeft() * (1 - eased) + to.topLeft() * eased, from.size() * (1 - eased) + to.size() * eased};
}

void BlockMotion::paintContent(QPainter& painter) {
    const Theme theme(palette());
    const QRectF left = sideRect(BlockOrder::Canonical);
    const QRectF right = sideRect(to_);
    painter.setPen(theme.text);
    painter.drawText(QRectF(left.left(), 0, left.width(), left.top()), Qt::AlignVCenter, tr("canonical"));
    painter.drawText(QRectF(right.left(), 0, right.width(), right.top()), Qt::AlignVCenter, toQString(nameOf(to_)));
    painter.drawText(QRectF(left.topRight(), right.bottomLeft()), Qt::AlignCenter, "→");
    painter.drawText(QRectF(left.left(), left.bottom(), width(), left.top()), Qt::AlignVCenter, caption());

    painter.setFont(smallFont());
    const QSize labelSize = painter.fontMetrics().size(0, blockLabel({grid_.rows - 1, grid_.blocksPerRow - 1}));
    const auto paintCell = [&](const QRectF& box, const QColor& fill, const QColor& ink, const QString& label) {
        painter.fillRect(box, fill);
        if (box.width() >= labelSize.width() && box.height() >= labelSize.height() - 3) {
            painter.setPen(ink);
            painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, label);
        }
    };
    for (std::int64_t slot = 0; slot < grid_.count(); ++slot) {
        for (const BlockOrder order : {BlockOrder::Canonical, to_}) {
            paintCell(slotRect(order, grid_.blockAt(order, slot)), theme.card, theme.mutedText, QString::number(slot));
        }
    }
    // The block in flight is painted last, and so on top.
    const CellColors colors({.scale = CellScale::Index, .indexCount = grid_.blocksPerRow}, {}, theme);
    const std::int64_t flying = std::max(slider_->value() - 1, 0) / kTicksPerBlock;
    for (std::int64_t turn = 1; turn <= grid_.count(); ++turn) {
        const BlockIndex block = grid_.blockAt(BlockOrder::Canonical, (flying + turn) % grid_.count());
        const QColor fill = colors(static_cast<float>(block.block));
        paintCell(rectOf(block), fill, inkOn(fill), blockLabel(block));
    }
    if (slider_->value() > 0) {
        painter.setPen(QPen(theme.text, 2));
        painter.drawRect(rectOf(grid_.blockAt(BlockOrder::Canonical, flying)));
    }
}

}  // namespace quantlens
