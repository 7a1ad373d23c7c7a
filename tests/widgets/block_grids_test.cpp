#include "widgets/grids/block_grids.h"

#include <QComboBox>
#include <QTest>

#include <atomic>
#include <cmath>

#include "core/analysis/block_anatomy.h"
#include "core/analysis/block_measures.h"
#include "core/analysis/synthetic_weight.h"
#include "core/format/table.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/widgets/pointer.h"
#include "widgets/canvas/cell_canvas.h"

namespace quantlens::test {
namespace {

struct ShownGrids : BlockGrids {
    explicit ShownGrids(const TensorView& weight) {
        resize(900, 400);
        setWeight(weight);
        show();
    }
};

float gridValue(const CellCanvas& grid, Cell cell) {
    float value = 0;
    grid.source()->read(cell, {&value, 1});
    return value;
}

}  // namespace

class BlockGridsTest : public QObject {
    Q_OBJECT

private slots:
    void hoverShowsTheBlockInBothGrids() {
        ShownGrids grids(randomWeight(formatNamed("Q4_K"), {768, 3072}));
        movePointer(grids.leftGrid(), grids.leftGrid().viewport().toScreen(Cell{5, 2}).center());
        QCOMPARE(grids.rightGrid().hoveredCell(), (Cell{2, 5}));
        QCOMPARE(grids.leftGrid().caption(), "Block (5, 2) · slot 62 · byte 8,928");
        QCOMPARE(grids.rightGrid().caption(), "Block (5, 2) · slot 1,541 · byte 221,904");
    }

    void selectingOnTheRightNamesTheBlock() {
        ShownGrids grids(randomWeight(formatNamed("Q8_0"), {5, 96}));
        std::optional<BlockIndex> picked;
        connect(&grids, &BlockGrids::blockSelected, this, [&](BlockIndex block) { picked = block; });
        CellCanvas& right = grids.rightGrid();
        QTest::mouseClick(&right, Qt::LeftButton, {}, right.viewport().toScreen(Cell{1, 3}).center().toPoint());
        QCOMPARE(picked, (BlockIndex{3, 1}));
        QTest::keyClick(&right, Qt::Key_Right);
        QCOMPARE(picked, (BlockIndex{4, 1}));
        QCOMPARE(grids.leftGrid().selectedCell(), (Cell{4, 1}));
    }

    void theOtherWrapShowsWhatAReaderWouldGet() {
        ShownGrids grids(randomWeight(formatNamed("Q8_0"), {5, 96}));
        grids.setWrap(GridWrap::AsOtherOrder);
        // An input-block-major reader takes (2, 1) from slot 1·5 + 2, where canonical bytes have (2, 1) too, and
        // (0, 1) from slot 5, where they have (1, 2).
        QCOMPARE(grids.leftGrid().source()->label({1, 2}), "2,1");
        QCOMPARE(grids.leftGrid().source()->label({1, 0}), "1,2");
        QVERIFY(grids.leftGrid().source()->describe({1, 0}).endsWith("taken for (0, 1)"));
        QCOMPARE(grids.rightGrid().source()->label({0, 1}), "1,0");
    }

    void byteOffsetsAreThoseOfRealPrepacks() {
        const TensorView weight = randomWeight(formatNamed("Q5_0"), {37, 96});
        for (const auto& [order, name] : kBlockOrders) {
            const std::vector<std::byte> packed = bytesOf(weight.prepack(order));
            for (std::int64_t slot = 0; slot < 111; ++slot) {
                const BlockIndex block{slot / 3, slot % 3};
                const BlockAnatomy anatomy(weight.storage(), block);
                const std::int64_t first = firstByteOf(weight.format(), {37, 3}, order, block);
                QVERIFY(std::ranges::equal(anatomy.bytes().first(2), std::span(packed).subspan(first, 2)));
            }
        }
    }

    void rowInterleavedHasABandInEachRow() {
        ShownGrids grids(randomWeight(formatNamed("Q4_0"), {37, 96}));
        grids.setRightOrder(BlockOrder::RowInterleaved);
        grids.setSelectedBlock(BlockIndex{18, 2});
        QCOMPARE(grids.rightGrid().selectedCell(), (Cell{1, 34}));
        QTest::keyClick(&grids.rightGrid(), Qt::Key_Down);
        QCOMPARE(grids.selectedBlock(), (BlockIndex{36, 2}));
        grids.finishDrawing();
        QCOMPARE(grids.rightGrid().picture().size(), QSize(48, 3));
    }

    void coloursAreOfTheBlockInEveryOrder() {
        std::vector<float> values(5UL * 96, 0.5F);
        values[3 * 96 + 40] = -127;
        const TensorView weight = encodedWeight(formatNamed("Q8_0"), values, {5, 96});
        ShownGrids grids(weight.prepack(BlockOrder::InputBlockMajor));
        grids.setErrorShares([](BlockIndex block) { return static_cast<float>(10 * block.row + block.block); });
        for (const auto& [coloring, expected] : {std::pair(GridColoring::OutputRow, 3.0F),
                                                 {GridColoring::InputBlock, 1},
                                                 {GridColoring::Scale, 1},
                                                 {GridColoring::LargestWeight, 127},
                                                 {GridColoring::ErrorShare, 31}}) {
            grids.setColoring(coloring);
            QVERIFY(std::abs(gridValue(grids.leftGrid(), {3, 1}) / expected - 1) < 0.02F);
            QCOMPARE(gridValue(grids.rightGrid(), {1, 3}), gridValue(grids.leftGrid(), {3, 1}));
        }
    }

    void onePassServesBothGridsAndGivesThemOneScale() {
        // Too many blocks for an overview to hold singly, in the two shapes.
        constexpr BlockGrid kBlocks{9001, 129};
        const auto asked = std::make_shared<std::atomic<std::int64_t>>();
        ShownGrids grids(syntheticWeight(formatNamed("Q4_0"), {kBlocks.rows, 32 * kBlocks.blocksPerRow}));
        grids.setErrorShares([asked](BlockIndex block) {
            ++*asked;
            return static_cast<float>(block.row % 2 * (block.block + 1));
        });
        grids.setColoring(GridColoring::ErrorShare);
        const Progress progress;
        const std::array sources{grids.leftGrid().source(), grids.rightGrid().source()};
        const std::array overviews{sources[0]->overview(progress), sources[1]->overview(progress)};
        QCOMPARE(asked->load(), kBlocks.count());
        QCOMPARE(overviews[0].range.mean, overviews[1].range.mean);
        for (const int side : {0, 1}) {
            QVERIFY(overviews[side].values == sources[side]->CellSource::overview(progress).values);
        }
    }

    void theSelectionStaysClearOfTheTitle() {
        ShownGrids grids(randomWeight(formatNamed("Q8_0"), {2000, 96}));
        CellCanvas& left = grids.leftGrid();
        const QImage plain = left.toImage();
        grids.setSelectedBlock(BlockIndex{0, 0});
        const QImage marked = left.toImage();
        const QRect title(0, 0, plain.width(), qRound((left.viewport().area().top() - 2) * plain.devicePixelRatio()));
        QVERIFY(marked != plain);
        QCOMPARE(marked.copy(title), plain.copy(title));
    }

    void theBlockReadInsteadIsMarkedAndMapped() {
        ShownGrids grids(randomWeight(formatNamed("Q8_0"), {5, 96}));
        grids.setColoring(GridColoring::BlockRead);
        QVERIFY(grids.leftGrid().isEmpty());
        grids.setBlocksRead([](BlockIndex block) { return BlockIndex{block.row, 0}; });
        QCOMPARE(grids.leftGrid().source()->label({4, 0}), "✓");
        QCOMPARE(grids.leftGrid().source()->label({4, 2}), "←4,0");
        grids.setSelectedBlock(BlockIndex{4, 2});
        QCOMPARE(grids.rightGrid().mark().value().cell, (Cell{0, 4}));
        grids.setSelectedBlock(BlockIndex{4, 0});
        QVERIFY(!grids.rightGrid().mark());
    }

    void aDenseWeightGetsOneGridOfMagnitudes() {
        const TensorView weight = randomWeight(formatNamed("F16"), {5, 7});
        ShownGrids grids(weight);
        QVERIFY(grids.rightGrid().isHidden());
        QCOMPARE(gridValue(grids.leftGrid(), {4, 6}), weight.get({4, 6}));
        const auto* chooser = grids.findChild<QComboBox*>();
        QCOMPARE(chooser->currentText(), "largest |w|");
        grids.setWeight(randomWeight(formatNamed("Q8_0"), {5, 96}));
        QCOMPARE(chooser->currentText(), "input block");
    }
};

QUANTLENS_TEST(BlockGridsTest)

}  // namespace quantlens::test

#include "block_grids_test.moc"
