#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QTableView>
#include <QTest>
#include <QTextDocument>

#include <cmath>

#include "core/format/table.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/widgets/pixels.h"
#include "tests/widgets/pointer.h"
#include "widgets/base/text.h"
#include "widgets/base/theme.h"
#include "widgets/dispatch_path.h"
#include "widgets/grids/block_grids.h"
#include "widgets/history_view.h"
#include "widgets/inspector/anatomy_view.h"
#include "widgets/inspector/block_inspector.h"
#include "widgets/maps.h"
#include "widgets/plots/run_plots.h"

namespace quantlens::test {
namespace {

std::shared_ptr<const GroundTruth> truthForViews(std::int64_t rows = 4, std::int64_t out = 5) {
    return std::make_shared<GroundTruth>(
        computeGroundTruth(randomActivation({rows, 96}), randomWeight(formatNamed("Q8_0"), {out, 96})));
}

}  // namespace

class ViewsTest : public QObject {
    Q_OBJECT

private slots:
    void emptyViewsHaveANameAndAdvice() {
        QWidget parent;
        for (View* view : std::initializer_list<View*>{new BlockGrids(&parent), new BlockInspector(&parent),
                                                       new DispatchPath(&parent), new DivergenceMap(&parent),
                                                       new QuantizationErrorMap(&parent), new HistoryView(&parent),
                                                       new RunPlot(RunPlot::Kind::ErrorHistogram, &parent)}) {
            QVERIFY(view->isEmpty() && !view->accessibleName().isEmpty());
            view->resize(500, 80);
            const QImage advised = view->toImage();
            view->setEmptyText({});
            QVERIFY(advised != view->toImage());
        }
    }

    void textFromAFileStaysText() {
        const QString name = "<b>blk</b> & <img src='x'>";
        QTextDocument tooltip;
        tooltip.setHtml(plainTooltip(name));
        QCOMPARE(tooltip.toPlainText(), name);
        QCOMPARE(std::unique_ptr<QLabel>(plainLabel(name))->textFormat(), Qt::PlainText);
    }

    void numbersReadWell() {
        QCOMPARE(numberText(-3.0625, 6), "−3.0625");
        QCOMPARE(numberText(1.5e-7), "1.5e-7");
        QCOMPARE(bytesText(1'327'104), "1.33 MB");
        QCOMPARE(timeText(0.041), "41 µs");
    }

    void theInspectorLinksBitsAndWeightsInEveryFormat() {
        BlockInspector inspector;
        inspector.show();
        AnatomyView& view = inspector.anatomyView();
        for (const Format* format : allFormats()) {
            const Storage storage = randomWeight(*format, {2, 3L * format->blockSize}).storage();
            const BlockAnatomy anatomy(storage, {1, 2});
            inspector.setBlock(storage, {1, 2});
            QVERIFY(!inspector.toImage().isNull());
            const int element = format->blockSize * 2 / 3;
            movePointer(view, view.tables().weightsTable().cell(element).center());
            QCOMPARE(view.lit().bits, anatomy.bitsOfWeight(element));
            QVERIFY(inspector.explanation().contains(toQString(anatomy.formula(element).numbers)));
            for (int bit = 0; bit < 8 * format->blockBytes; ++bit) {
                if (anatomy.bitsOfWeight(element)[bit]) {
                    movePointer(view, view.tables().rectOfBit(bit).center());
                    QVERIFY(view.lit().weights[element]);
                }
            }
        }
    }

    void theInspectorTakesKeysAndCopies() {
        BlockInspector inspector;
        const Storage storage = randomWeight(formatNamed("Q4_0"), {2, 96}).storage();
        inspector.setBlock(storage, {1, 2});
        inspector.setSelectedElement(15);
        QTest::keyClick(&inspector.anatomyView(), Qt::Key_Right);
        QVERIFY(inspector.explanation().startsWith("w[16] = d · (q[16] − 8)"));
        QVERIFY(inspector.explanation().contains("byte 2 bits 7–4"));
        inspector.copyAsHex();
        QCOMPARE(QApplication::clipboard()->text(), toQString(BlockAnatomy(storage, {1, 2}).toHex()));
        inspector.setBlock(storage, {2, 0});
        QVERIFY(inspector.isEmpty() && inspector.emptyText().contains("outside"));
    }

    void aFallbackSaysWhyAndOffersItsRemedy() {
        const auto truth = truthForViews();
        RunSettings settings{.packs = {Pack::Dense}};
        const Run fallen = runMatmul(*truth, settings);
        DispatchPath path;
        path.show();
        path.setTrace(fallen.trace, {1.0, true, "agrees"});
        QVERIFY(path.text().contains("fallback · 1 ms: ⚠ reference"));
        QVERIFY(fallen.trace.fallback && path.text().contains(toQString(fallen.trace.fallback->reason)));
        connect(&path, &DispatchPath::remedyRequested, this, [&](const Remedy& remedy) {
            path.setTrace(runMatmul(*truth, withRemedy(settings, remedy)).trace, {1.0, true, "agrees"});
        });
        auto* remedy = path.findChild<QPushButton*>();
        QTest::mouseClick(remedy, Qt::LeftButton);
        QVERIFY(path.text().contains("kernel · 1 ms: ★") && remedy->isHidden());
    }

    void theHistoryNamesTheBlockReadInstead() {
        const auto truth = truthForViews();
        const FaultSet faults{&faultNamed("canonical-read-as-input-block-major")};
        HistoryView history;
        history.setHistory(cellHistory(*truth, {3, 0}, faults), *truth, runMatmul(*truth, {.faults = faults}));
        QVERIFY(history.summary().startsWith("Output (3, 0)  ✗ diverges"));
        std::optional<BlockIndex> other;
        connect(&history, &HistoryView::stepSelected, this, [&](BlockIndex, auto read) { other = read; });
        history.setSelectedBlock(BlockIndex{0, 2});
        QVERIFY(!other);
        QTest::keyClick(&history.table(), Qt::Key_Up);
        QCOMPARE(other, (BlockIndex{1, 2}));
    }

    void oneWrongCellShowsInTheMapAndBothPlots() {
        const auto truth = truthForViews(100, 300);
        std::vector<float> output(truth->values.begin(), truth->values.end());
        const auto wrongInk = [&](RunPlot::Kind kind) {
            RunPlot plot(kind);
            plot.resize(400, 300);
            plot.setRun(truth, runOfOutput(*truth, TensorView::copyOf(output, {100, 300}), "theirs"));
            return pixelsLike(plot.toImage(), Theme(plot.palette()).bad);
        };
        const std::array before{wrongInk(RunPlot::Kind::TruthAgainstKernel), wrongInk(RunPlot::Kind::ErrorHistogram)};
        output[12'345] += 5;
        output[7] = NAN;
        QVERIFY(wrongInk(RunPlot::Kind::TruthAgainstKernel) > before[0]);
        QVERIFY(wrongInk(RunPlot::Kind::ErrorHistogram) > before[1]);

        DivergenceMap map;
        map.setRun(truth, runOfOutput(*truth, TensorView::copyOf(output, {100, 300}), "theirs"));
        QCOMPARE(map.source()->label({41, 45}), "✗");
        QCOMPARE(map.source()->label({41, 46}), "·");
        QCOMPARE(map.source()->label({0, 7}), "NaN");
    }

    void theQuantizationErrorIsOfEachWeight() {
        const std::vector<float> values = gaussianValues(5L * 96);
        const TensorView quantized = encodedWeight(formatNamed("Q4_0"), values, {5, 96});
        QuantizationErrorMap map;
        map.setWeights(TensorView::copyOf(values, {5, 96}), quantized);
        std::array<float, 2> errors{};
        map.source()->read({3, 63}, errors);
        QCOMPARE(errors[1], quantized.get({3, 64}) - values[3 * 96 + 64]);
    }

    void barsThatDoNotFitScrollIntoSight() {
        Plot plot("plot", "nothing");
        plot.resize(400, 140);
        std::vector<PlotBar> bars(30, {"kernel", 1, "1 ms"});
        bars.back().highlighted = true;
        plot.setChart(barChart("time", bars));
        const Theme theme(plot.palette());
        const auto lastBarInSight = [&] {
            return pixelsLike(plot.grab().toImage(), theme.tint(theme.accent, 0.5)) > 1000;
        };
        plot.show();
        QVERIFY(QTest::qWaitForWindowExposed(&plot));
        QVERIFY(!lastBarInSight());
        for (int press = 0; press < 30; ++press) {
            QTest::keyClick(plot.findChild<QScrollArea*>(), Qt::Key_Down);
        }
        QVERIFY(lastBarInSight());
    }

    void plotsFollowThePalette() {
        Plot plot("plot", "nothing");
        plot.resize(300, 200);
        plot.setChart(lineChart({"rows", true}, {"time", true}, {{"a", {{1, 2}, {8, 9}, {0, NAN}}}, {"none", {}}}));
        for (const QPalette& palette : {darkPalette(), lightPalette()}) {
            plot.setPalette(palette);
            QCOMPARE(plot.toImage().pixelColor(1, 1), Theme(palette).background);
        }
    }
};

QUANTLENS_TEST(ViewsTest)

}  // namespace quantlens::test

#include "views_test.moc"
