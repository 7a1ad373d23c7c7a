#pragma once

#include <optional>

#include "core/tensor/tensor_view.h"
#include "widgets/base/view.h"
#include "widgets/grids/block_values.h"

class QComboBox;

namespace quantlens {

class CellCanvas;

/// Where memory breaks into rows on the screen.
enum class GridWrap : std::uint8_t { AsStored, AsOtherOrder };

inline constexpr std::array<Named<GridWrap>, 2> kGridWraps{
    {{GridWrap::AsStored, "as stored"}, {GridWrap::AsOtherOrder, "as misread"}}};

/// A weight's blocks in address order, twice: canonical on the left and in a kernel's order on the right, with the
/// choosers for colour, wrap and that order above them. A dense weight has no block order, and gets one grid.
class BlockGrids : public View {
    Q_OBJECT

public:
    explicit BlockGrids(QWidget* parent = nullptr);

    /// Shows the weight's storage, in whichever order that is. Error shares and blocks read are dropped.
    void setWeight(const TensorView& weight);
    void clear();

    void setColoring(GridColoring coloring);
    void setWrap(GridWrap wrap);
    /// Input-block-major or row-interleaved.
    void setRightOrder(BlockOrder order);
    [[nodiscard]] GridColoring coloring() const { return chosenColoring_; }
    [[nodiscard]] GridWrap wrap() const;
    [[nodiscard]] BlockOrder rightOrder() const;

    /// Either may be null, and the grids then say what would fill that colouring.
    void setErrorShares(BlockErrorShare shares);
    void setBlocksRead(BlockReadInstead blocksRead);

    /// Emits no signal.
    void setSelectedBlock(std::optional<BlockIndex> block);
    [[nodiscard]] std::optional<BlockIndex> selectedBlock() const { return selected_; }
    /// Marks the block that was read in place of the selected one. Without it, `setBlocksRead` supplies the mark.
    void setBlockReadInstead(std::optional<BlockIndex> block);

    [[nodiscard]] CellCanvas& leftGrid() const { return *left_; }
    [[nodiscard]] CellCanvas& rightGrid() const { return *right_; }

    [[nodiscard]] bool isEmpty() const override { return !storage_; }
    void finishDrawing() override;

signals:
    /// By a click or an arrow key. For a dense weight, `block` is the column.
    void blockSelected(quantlens::BlockIndex block);
    void coloringChanged(quantlens::GridColoring coloring);

private:
    void rebuild();
    void showSelection();
    void link(CellCanvas* grid, CellCanvas* other);

    std::optional<Storage> storage_;
    BlockErrorShare errorShares_;
    BlockReadInstead blocksRead_;
    std::optional<BlockIndex> selected_;
    std::optional<BlockIndex> readInstead_;
    /// It outlasts a dense weight, which can show only some of the colourings.
    GridColoring chosenColoring_ = GridColoring::InputBlock;
    QWidget* content_;
    QComboBox* coloring_;
    QComboBox* wrap_;
    QComboBox* rightOrder_;
    CellCanvas* left_;
    CellCanvas* right_;
};

}  // namespace quantlens
