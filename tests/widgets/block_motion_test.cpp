#include "widgets/block_motion.h"

#include <QSlider>
#include <QTest>

#include "tests/support/suites.h"

namespace quantlens::test {

class BlockMotionTest : public QObject {
    Q_OBJECT

private slots:
    void scrubbingAndSteppingMoveOneBlockAtATime() {
        BlockMotion motion;
        motion.setGrid({5, 3}, BlockOrder::InputBlockMajor);
        motion.show();
        const QRectF start = motion.rectOf({0, 1});
        QTest::keyClick(&motion.slider(), Qt::Key_Right);
        QCOMPARE(motion.caption(), "Block (0, 0): slot 0·3 + 0 = 0 → slot 0·5 + 0 = 0, so it stays");
        QCOMPARE(motion.rectOf({0, 1}), start);

        motion.step(1);
        QTRY_COMPARE(motion.position(), 2.0);
        QCOMPARE(motion.caption(), "Block (0, 1): slot 0·3 + 1 = 1 → slot 1·5 + 0 = 5");
        QCOMPARE(motion.rectOf({0, 1}).left(), motion.rectOf({0, 0}).left());
        QVERIFY(motion.rectOf({0, 1}).top() > motion.rectOf({0, 0}).bottom());

        const QRectF end = motion.rectOf({0, 1});
        motion.slider().setValue(motion.slider().singleStep() * 3 / 2);
        QCOMPARE(motion.rectOf({0, 1}).center(), (start.center() + end.center()) / 2);
        motion.step(-1);
        QTRY_COMPARE(motion.position(), 1.0);
    }

    void tooManyBlocksAreNotDrawn() {
        BlockMotion motion;
        motion.setGrid({2048, 128}, BlockOrder::RowInterleaved);
        QVERIFY(motion.isEmpty());
    }
};

QUANTLENS_TEST(BlockMotionTest)

}  // namespace quantlens::test

#include "block_motion_test.moc"
