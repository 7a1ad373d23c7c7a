#include "core/tensor/block_grid.h"

#include <QTest>

#include "tests/support/suites.h"

namespace quantlens::test {

class BlockGridTest : public QObject {
    Q_OBJECT

private slots:
    void slotsAndBlocksAreInverses() {
        const BlockGrid grid{37, 3};
        for (const auto& [order, name] : kBlockOrders) {
            for (std::int64_t slot = 0; slot < grid.count(); ++slot) {
                QCOMPARE(grid.slotOf(order, grid.blockAt(order, slot)), slot);
            }
        }
    }

    void slotsFollowTheFormulas() {
        const BlockGrid grid{768, 12};
        QCOMPARE(grid.slotOf(BlockOrder::Canonical, {5, 2}), 62);
        QCOMPARE(grid.slotOf(BlockOrder::InputBlockMajor, {5, 2}), 1541);
        QCOMPARE(grid.slotOf(BlockOrder::RowInterleaved, {21, 2}), 16 * 12 + 2 * 16 + 5);
        QCOMPARE((BlockGrid{19, 3}.slotOf(BlockOrder::RowInterleaved, {17, 1})), 17 * 3 + 1);
    }

    void theCountOfBlocksThatStayIsRight() {
        for (std::int64_t rows = 1; rows <= 13; ++rows) {
            for (std::int64_t blocks = 1; blocks <= 13; ++blocks) {
                const BlockGrid grid{rows, blocks};
                std::int64_t staying = 0;
                for (std::int64_t slot = 0; slot < grid.count(); ++slot) {
                    const BlockIndex block = grid.blockAt(BlockOrder::Canonical, slot);
                    staying += grid.slotOf(BlockOrder::InputBlockMajor, block) == slot ? 1 : 0;
                }
                QCOMPARE(grid.blocksThatStay(), staying);
                QCOMPARE(grid.ordersCoincide(), staying == grid.count());
            }
        }
    }
};

QUANTLENS_TEST(BlockGridTest)

}  // namespace quantlens::test

#include "block_grid_test.moc"
