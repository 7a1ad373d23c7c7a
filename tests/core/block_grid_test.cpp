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
};

QUANTLENS_TEST(BlockGridTest)

}  // namespace quantlens::test

#include "block_grid_test.moc"
