#include "widgets/canvas/cell_canvas.h"

#include <QSignalSpy>
#include <QTest>
#include <QThread>

#include <atomic>
#include <cmath>

#include "tests/support/suites.h"
#include "tests/widgets/pointer.h"
#include "widgets/canvas/cell_colors.h"
#include "widgets/canvas/reduction.h"

namespace quantlens::test {
namespace {

/// Zero everywhere but in one cell.
class OneBadCell : public CellSource {
public:
    OneBadCell(std::int64_t rows, std::int64_t columns, Cell bad, float value)
        : CellSource({rows, columns, CellScale::Excess}), bad_(bad), value_(value) {}

    void read(Cell first, std::span<float> values) const override {
        if (failing) {
            throw Error("the file is gone");
        }
        cellsRead += std::ssize(values);
        readOnUiThread = readOnUiThread || QThread::currentThread() == qApp->thread();
        std::ranges::fill(values, 0.0F);
        if (first.row == bad_.row && bad_.column >= first.column && bad_.column < first.column + std::ssize(values)) {
            values[bad_.column - first.column] = value_;
        }
    }
    [[nodiscard]] QString label(Cell /*cell*/) const override { return {}; }
    [[nodiscard]] QString describe(Cell cell) const override { return QString("row %1").arg(cell.row); }

    bool failing = false;
    mutable std::atomic<std::int64_t> cellsRead = 0;
    mutable std::atomic<bool> readOnUiThread = false;

private:
    Cell bad_;
    float value_;
};

struct ShownCanvas : CellCanvas {
    explicit ShownCanvas(std::shared_ptr<const CellSource> cells) : CellCanvas("canvas", "nothing") {
        resize(400, 300);
        setSource(std::move(cells));
        show();
    }

    /// How many pixels of that colour the screen has within a few of the cell.
    int pixelsNear(Cell cell, QRgb color) {
        const QImage image = toImage();
        const QPoint centre = (viewport().toScreen(cell).center() * image.devicePixelRatio()).toPoint();
        int count = 0;
        for (int offset = 0; offset < 21 * 21; ++offset) {
            const QPoint at = centre + QPoint(offset % 21 - 10, offset / 21 - 10);
            count += image.valid(at) && image.pixel(at) == color ? 1 : 0;
        }
        return count;
    }
};

}  // namespace

class CellCanvasTest : public QObject {
    Q_OBJECT

private slots:
    void oneBadCellInMillionsShows() {
        for (const Cell bad : {Cell{0, 0}, Cell{1234, 567}, Cell{3000, 1002}}) {
            const auto source = std::make_shared<OneBadCell>(3001, 1003, bad, -50.0F);
            ShownCanvas canvas(source);
            const QRgb color = CellColors(source->layout(), {}, Theme(canvas.palette()))(50);
            QVERIFY(canvas.pixelsNear(bad, color) >= 4);
            QCOMPARE(canvas.pixelsNear({2000, 200}, color), 0);
            QVERIFY(canvas.picture().width() <= canvas.width() && canvas.picture().height() <= canvas.height());
            canvas.closeUp(bad);
            QVERIFY(canvas.pixelsNear(bad, color) > 300);
        }
    }

    void cellsAreReadOffTheUiThread() {
        const auto source = std::make_shared<OneBadCell>(900, 900, Cell{}, 2.0F);
        const ShownCanvas canvas(source);
        QTRY_VERIFY(source->cellsRead >= 900L * 900 && !canvas.picture().isNull());
        QVERIFY(!source->readOnUiThread);
    }

    void nanAndInfinityHaveTheirOwnColours() {
        ShownCanvas nan(std::make_shared<OneBadCell>(900, 900, Cell{7, 7}, NAN));
        ShownCanvas infinity(std::make_shared<OneBadCell>(900, 900, Cell{450, 450}, -INFINITY));
        const Theme theme(nan.palette());
        QVERIFY(nan.pixelsNear({7, 7}, theme.nan.rgb()) > 0);
        QVERIFY(infinity.pixelsNear({450, 450}, theme.infinity.rgb()) > 0);
    }

    void theWholeIsReadOnlyOnce() {
        const auto source = std::make_shared<OneBadCell>(4000, 1000, Cell{}, 2.0F);
        ShownCanvas canvas(source);
        canvas.finishDrawing();
        source->cellsRead = 0;
        canvas.zoomBy(1.5);
        canvas.finishDrawing();
        QCOMPARE(source->cellsRead.load(), 0);
        canvas.closeUp({2000, 500});
        canvas.finishDrawing();
        QVERIFY(source->cellsRead > 0 && source->cellsRead < 1000);
    }

    void anOverviewIsSmallWhateverTheMatrix() {
        const Tiling tiling = overviewTiling({.rows = 128256, .columns = 4096});
        QVERIFY(tiling.rows.count() * tiling.columns.count() <= 1 << 20);
        QVERIFY(tiling.rows.count() >= 512 && tiling.columns.count() >= 512);
    }

    void zoomKeepsTheCellUnderThePointer() {
        ShownCanvas canvas(std::make_shared<OneBadCell>(5000, 100, Cell{}, 0.0F));
        const QPointF point = canvas.viewport().toScreen(Cell{3210, 40}).center();
        turnWheel(canvas, point, 12);
        QVERIFY(canvas.viewport().cellSize().height() > 4);
        QCOMPARE(canvas.hoveredCell(), (Cell{3210, 40}));
        QCOMPARE(canvas.caption(), "row 3210");
        turnWheel(canvas, point, -30);
        QVERIFY(canvas.viewport().showsAll());
    }

    void draggingPansAndDoesNotSelect() {
        ShownCanvas canvas(std::make_shared<OneBadCell>(500, 500, Cell{}, 0.0F));
        canvas.closeUp({250, 250});
        const QPoint from = canvas.viewport().toScreen(Cell{250, 250}).center().toPoint();
        QTest::mousePress(&canvas, Qt::LeftButton, {}, from);
        movePointer(canvas, from + QPoint(-90, 60), Qt::LeftButton);
        QTest::mouseRelease(&canvas, Qt::LeftButton, {}, from + QPoint(-90, 60));
        QCOMPARE(canvas.viewport().cellAt(from + QPoint(-90, 60)), (Cell{250, 250}));
        QVERIFY(!canvas.selectedCell());
    }

    void clicksAndArrowKeysSelect() {
        ShownCanvas canvas(std::make_shared<OneBadCell>(6, 9, Cell{}, 0.0F));
        const QSignalSpy selected(&canvas, &CellCanvas::cellSelected);
        QTest::mouseClick(&canvas, Qt::LeftButton, {}, canvas.viewport().toScreen(Cell{4, 7}).center().toPoint());
        for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Right, Qt::Key_Up}) {
            QTest::keyClick(&canvas, key);
        }
        QCOMPARE(selected.count(), 4);
        QCOMPARE(canvas.selectedCell(), (Cell{3, 8}));
    }

    void aSourceThatThrowsLeavesNoPicture() {
        const auto source = std::make_shared<OneBadCell>(50, 50, Cell{}, 0.0F);
        source->failing = true;
        ShownCanvas canvas(source);
        canvas.finishDrawing();
        QVERIFY(canvas.picture().isNull());
    }
};

QUANTLENS_TEST(CellCanvasTest)

}  // namespace quantlens::test

#include "cell_canvas_test.moc"
