#include <QDir>
#include <QRegularExpression>
#include <QScrollArea>
#include <QScrollBar>
#include <QTableView>
#include <QTemporaryDir>
#include <QTest>

#include "core/format/table.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/widgets/pixels.h"
#include "widgets/base/theme.h"
#include "widgets/grids/block_grids.h"
#include "widgets/history_view.h"
#include "widgets/inspector/anatomy_view.h"
#include "widgets/inspector/block_inspector.h"
#include "widgets/plots/plot.h"

namespace quantlens::test {

constexpr int kManyBars = 30;

/// Too low for its bars, of which only the last is highlighted.
struct LongBarPlot : Plot {
    LongBarPlot() : Plot("plot", "nothing") {
        std::vector<PlotBar> bars(kManyBars, {"kernel", 1, "1 ms"});
        bars.back().highlighted = true;
        setChart(barChart("time", bars));
        resize(400, 140);
    }
};

namespace {

QByteArray contentsOfSaved(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// The drawing commands of a PDF's only page, which are its first deflated stream.
QByteArray pageCommandsOf(const QByteArray& pdf) {
    const qsizetype start = pdf.indexOf("stream\n", pdf.indexOf("/FlateDecode")) + 7;
    const QByteArray sizeHint(4, '\0');
    return qUncompress(sizeHint + pdf.mid(start, pdf.indexOf("\nendstream", start) - start));
}

void showHistoryOfRow(HistoryView& history, std::int64_t inputs) {
    const GroundTruth truth =
        computeGroundTruth(randomActivation({1, inputs}), randomWeight(formatNamed("Q8_0"), {2, inputs}));
    history.setHistory(cellHistory(truth, {0, 1}), truth, runMatmul(truth));
    history.resize(300, 200);
    history.show();
}

}  // namespace

class SavingTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    QImage savedPng(View& view) {
        view.savePng(folder_.filePath("view.png"));
        QImage image(folder_.filePath("view.png"));
        return image.scaledToWidth(view.width());
    }

private slots:
    void bothGridsAreSavedWithTheirPictures() {
        BlockGrids grids;
        grids.resize(700, 300);
        grids.setWeight(randomWeight(formatNamed("Q8_0"), {5, 96}));
        const QImage image = savedPng(grids);
        for (const int left : {0, 350}) {
            for (int block = 0; block < 3; ++block) {
                QVERIFY(pixelsLike(image.copy(left, 0, 350, 300), categoryColor(block)) > 5000);
            }
        }
    }

    void everyBarIsSaved_data() {
        QTest::addColumn<bool>("shown");
        QTest::newRow("shown") << true;
        QTest::newRow("hidden") << false;
    }
    void everyBarIsSaved() {
        QFETCH(const bool, shown);
        LongBarPlot plot;
        plot.setVisible(shown);
        const Theme theme(plot.palette());
        const QImage image = savedPng(plot);
        QVERIFY(pixelsLike(image, theme.tint(theme.accent, 0.5)) > 1000);
        QCOMPARE(plot.size(), QSize(400, 140));

        plot.savePdf(folder_.filePath("plot.pdf"));
        const QByteArray pdf = contentsOfSaved(folder_.filePath("plot.pdf"));
        QVERIFY(pdf.startsWith("%PDF") && pdf.trimmed().endsWith("%%EOF"));
        const QRegularExpression box(R"(/MediaBox \[0 0 [\d.]+ ([\d.]+))");
        QCOMPARE(box.match(QString::fromLatin1(pdf)).captured(1).toDouble(), image.height());
        QVERIFY(pageCommandsOf(pdf).count("BT\n") > kManyBars);
    }

    void theWholeInspectorIsSavedAndStaysAsItWas() {
        BlockInspector inspector;
        inspector.resize(300, 250);
        inspector.show();
        inspector.setBlock(randomWeight(formatNamed("Q6_K"), {2, 768}).storage(), {1, 2});
        const QImage image = savedPng(inspector);
        const QRectF lastWeight = inspector.anatomyView().tables().tables.back().cell(255);
        const QPoint origin = inspector.anatomyView().mapTo(&inspector, QPoint());
        QVERIFY(lastWeight.top() > 4 * inspector.height() && image.height() > origin.y() + lastWeight.bottom());

        QScrollBar* bar = inspector.findChild<QScrollArea*>()->verticalScrollBar();
        bar->setValue(400);
        const QImage before = inspector.grab().toImage();
        QCOMPARE(savedPng(inspector), image);
        QCOMPARE(inspector.grab().toImage(), before);
    }

    void aHistoryIsSavedToItsLastBlock() {
        HistoryView history;
        showHistoryOfRow(history, 100L * 32);
        history.setSelectedBlock(BlockIndex{1, 99});
        history.table().scrollToTop();
        const QImage image = savedPng(history);
        const int row = history.table().rowHeight(0);
        QVERIFY(image.height() > 100 * row);
        const QImage lastRow = image.copy(0, image.height() - row, image.width(), row);
        QVERIFY(pixelsLike(lastRow, history.palette().color(QPalette::Highlight)) > 1000);
    }

    void aSaveThatFailsLeavesTheOldFile() {
        const QTemporaryDir own;
        const QString path = own.filePath("history.png");
        LongBarPlot plot;
        plot.savePng(path);
        const QByteArray before = contentsOfSaved(path);
        HistoryView history;
        showHistoryOfRow(history, 4000L * 32);
        VERIFY_ERROR(history.savePng(path), "taller");
        VERIFY_ERROR(plot.savePng(own.filePath("missing/plot.png")), "missing/plot.png");
        VERIFY_ERROR(plot.savePdf(own.filePath("missing/plot.pdf")), "missing/plot.pdf");
        QCOMPARE(contentsOfSaved(path), before);
        QCOMPARE(QDir(own.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"history.png"});
    }
};

QUANTLENS_TEST(SavingTest)

}  // namespace quantlens::test

#include "saving_test.moc"
