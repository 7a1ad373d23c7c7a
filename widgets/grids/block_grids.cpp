#include "widgets/grids/block_grids.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QStandardItemModel>

#include "widgets/base/text.h"
#include "widgets/canvas/cell_canvas.h"
#include "widgets/grids/block_source.h"

namespace quantlens {
namespace {

template <class Enum>
QComboBox* addGridChooser(QHBoxLayout& row, const QString& name, std::span<const Named<Enum>> choices,
                          const QString& definition) {
    auto* box = new QComboBox;
    for (const auto& [value, text] : choices) {
        box->addItem(toQString(text), static_cast<int>(value));
    }
    QLabel* label = plainLabel(name);
    label->setBuddy(box);
    box->setAccessibleName(name);
    box->setToolTip(plainTooltip(definition));
    row.addWidget(label);
    row.addWidget(box);
    row.addSpacing(8);
    return box;
}

template <class Enum>
void chooseInGrid(QComboBox& box, Enum value) {
    box.setCurrentIndex(std::max(0, box.findData(static_cast<int>(value))));
}

bool needsBlocks(GridColoring coloring) {
    return coloring == GridColoring::OutputRow || coloring == GridColoring::InputBlock ||
           coloring == GridColoring::Scale;
}

void offerColorings(QComboBox& box, GridColoring shown, bool packed) {
    const QSignalBlocker quiet(box);
    chooseInGrid(box, shown);
    for (int item = 0; item < box.count(); ++item) {
        static_cast<QStandardItemModel*>(box.model())
            ->item(item)
            ->setEnabled(packed || !needsBlocks(kGridColorings[item].value));
    }
}

const BlockPlacement* placementIn(const CellCanvas& grid) {
    return grid.isEmpty() ? nullptr : &static_cast<const BlockSource*>(grid.source())->placement();
}

std::optional<Cell> cellInGrid(const CellCanvas& grid, std::optional<BlockIndex> block) {
    const BlockPlacement* placement = placementIn(grid);
    if (placement == nullptr || !block || block->row >= placement->grid.rows ||
        block->block >= placement->grid.blocksPerRow) {
        return std::nullopt;
    }
    return placement->cellOf(*block);
}

QString gridTitle(const BlockPlacement& placement) {
    QString name = toQString(nameOf(placement.order));
    name[0] = name[0].toUpper();
    if (placement.wrappedAs != placement.order) {
        return name + " bytes, read as " + toQString(nameOf(placement.wrappedAs));
    }
    return name + (placement.order == BlockOrder::Canonical ? " (as in the file)" : " (as its kernels read it)");
}

}  // namespace

BlockGrids::BlockGrids(QWidget* parent)
    : View(tr("Block grids"), tr("Pick a tensor to see where its blocks lie in memory."), parent),
      content_(new QWidget(this)),
      left_(new CellCanvas(tr("Blocks in canonical order"), {})),
      right_(new CellCanvas(tr("Blocks in the kernel's order"), {})) {
    auto* choosers = new QHBoxLayout;
    choosers->setContentsMargins(6, 4, 6, 0);
    choosers->setSpacing(4);
    coloring_ = addGridChooser<GridColoring>(
        *choosers, tr("Colour by"), kGridColorings,
        tr("A block holds consecutive inputs of one output row. Colour by either index to see the order, or by what "
           "the block holds. Where blocks share a pixel, the largest value shows."));
    wrap_ = addGridChooser<GridWrap>(
        *choosers, tr("Wrap"), kGridWraps,
        tr("Both grids show memory in address order. “As misread” breaks it into rows as a reader of the other order "
           "would, so that each cell holds the block which that reader gets."));
    rightOrder_ = addGridChooser<BlockOrder>(*choosers, tr("Right grid"), std::span(kBlockOrders).subspan(1),
                                             tr("The order to set beside the canonical one."));
    choosers->addStretch();

    auto* grids = new QHBoxLayout;
    grids->addWidget(left_, 1);
    grids->addWidget(right_, 1);
    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(choosers);
    column->addLayout(grids, 1);
    fillWith(content_);

    for (QComboBox* box : {wrap_, rightOrder_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &BlockGrids::rebuild);
    }
    connect(coloring_, &QComboBox::currentIndexChanged, this,
            [this] { setColoring(static_cast<GridColoring>(coloring_->currentData().toInt())); });
    link(left_, right_);
    link(right_, left_);
    rebuild();
}

void BlockGrids::setWeight(const TensorView& weight) {
    if (weight.storage().grid().count() == 0) {
        clear();
        return;
    }
    storage_ = weight.storage();
    errorShares_ = nullptr;
    blocksRead_ = nullptr;
    readInstead_.reset();
    rebuild();
}

void BlockGrids::clear() {
    storage_.reset();
    errorShares_ = nullptr;
    blocksRead_ = nullptr;
    selected_.reset();
    rebuild();
}

void BlockGrids::setColoring(GridColoring coloring) {
    if (std::exchange(chosenColoring_, coloring) != coloring) {
        rebuild();
        emit coloringChanged(coloring);
    }
}

void BlockGrids::setWrap(GridWrap wrap) {
    chooseInGrid(*wrap_, wrap);
}

void BlockGrids::setRightOrder(BlockOrder order) {
    chooseInGrid(*rightOrder_, order);
}

GridWrap BlockGrids::wrap() const {
    return static_cast<GridWrap>(wrap_->currentData().toInt());
}

BlockOrder BlockGrids::rightOrder() const {
    return static_cast<BlockOrder>(rightOrder_->currentData().toInt());
}

void BlockGrids::setErrorShares(BlockErrorShare shares) {
    errorShares_ = std::move(shares);
    if (coloring() == GridColoring::ErrorShare) {
        rebuild();
    }
}

void BlockGrids::setBlocksRead(BlockReadInstead blocksRead) {
    blocksRead_ = std::move(blocksRead);
    if (coloring() == GridColoring::BlockRead) {
        rebuild();
    }
    showSelection();
}

void BlockGrids::setSelectedBlock(std::optional<BlockIndex> block) {
    selected_ = block;
    showSelection();
}

void BlockGrids::setBlockReadInstead(std::optional<BlockIndex> block) {
    readInstead_ = block;
    showSelection();
}

void BlockGrids::finishDrawing() {
    left_->finishDrawing();
    right_->finishDrawing();
}

void BlockGrids::rebuild() {
    const bool packed = storage_ && storage_->format().isPacked();
    const bool lacksValues = (coloring() == GridColoring::ErrorShare && !errorShares_) ||
                             (coloring() == GridColoring::BlockRead && !blocksRead_);
    const GridColoring shown = packed || !needsBlocks(coloring()) ? coloring() : GridColoring::LargestWeight;
    offerColorings(*coloring_, shown, packed);
    const bool drawable = storage_ && !lacksValues;
    content_->setVisible(storage_.has_value());
    right_->setVisible(packed && drawable);
    wrap_->setEnabled(packed);
    rightOrder_->setEnabled(packed);
    left_->setEmptyText(
        coloring() == GridColoring::ErrorShare
            ? tr("Run a matmul, and this shows which blocks its error comes from.")
            : tr("Inject an order fault or load a kernel, and this shows which block it read for each."));

    std::vector<BlockPlacement> placements;
    if (drawable) {
        const bool misread = packed && wrap() != GridWrap::AsStored;
        placements.push_back({storage_->grid(), BlockOrder::Canonical, misread ? rightOrder() : BlockOrder::Canonical});
        if (packed) {
            placements.push_back({storage_->grid(), rightOrder(), misread ? BlockOrder::Canonical : rightOrder()});
        }
    }
    const auto values =
        drawable ? std::make_shared<BlockValues>(*storage_, placements, shown, errorShares_, blocksRead_) : nullptr;
    const std::array grids{left_, right_};
    for (std::size_t side = 0; side < grids.size(); ++side) {
        if (side < placements.size()) {
            grids[side]->setTitle(packed ? gridTitle(placements[side])
                                         : tr("Dense weights have no blocks, and so no block order"));
        }
        grids[side]->setSource(side < placements.size() ? std::make_shared<BlockSource>(values, side) : nullptr);
    }
    showSelection();
    update();
}

void BlockGrids::showSelection() {
    for (CellCanvas* grid : {left_, right_}) {
        const std::optional<Cell> cell = cellInGrid(*grid, selected_);
        grid->setSelectedCell(cell);
        std::optional<BlockIndex> other = readInstead_;
        if (!other && blocksRead_ && cell && selected_) {
            other = blocksRead_(*selected_);
        }
        const std::optional<Cell> marked = other != selected_ ? cellInGrid(*grid, other) : std::nullopt;
        grid->setMark(marked ? std::optional(CellCanvas::Mark{*marked, tr("read instead")}) : std::nullopt);
    }
}

void BlockGrids::link(CellCanvas* grid, CellCanvas* other) {
    connect(grid, &CellCanvas::cellHovered, this, [grid, other](std::optional<Cell> cell) {
        other->setHoveredCell(cell ? cellInGrid(*other, placementIn(*grid)->blockAt(*cell)) : std::nullopt);
    });
    connect(grid, &CellCanvas::cellSelected, this, [this, grid](Cell cell) {
        const BlockIndex block = placementIn(*grid)->blockAt(cell);
        readInstead_.reset();
        setSelectedBlock(block);
        emit blockSelected(block);
    });
}

}  // namespace quantlens
