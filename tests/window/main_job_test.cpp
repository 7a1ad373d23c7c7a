#include <QAbstractButton>
#include <QSpinBox>
#include <QTableView>

#include "tests/support/suites.h"
#include "tests/window/window_driver.h"
#include "tests/window/window_files.h"
#include "widgets/canvas/cell_canvas.h"
#include "widgets/dispatch_path.h"
#include "widgets/grids/block_grids.h"
#include "widgets/history_view.h"
#include "widgets/plots/plot.h"

namespace quantlens::test {

class MainJobTest : public QObject {
    Q_OBJECT

private slots:
    void fromAFileToTheCauseOfADivergence() {
        const WindowFiles files;
        WindowDriver user;
        user.open(files.model);
        QCOMPARE(user.window.windowTitle(), "model.gguf");
        user.selectTensor("down q4_k");
        QCOMPARE(user.workspace.weight()->name, "blk.1.down");

        user.type("Rows", "5");
        user.choose("Order", "input-block-major");
        user.click("Run");
        QVERIFY(user.run().run.passed());
        QCOMPARE(user.run().truth->rows, 5);
        VERIFY_HAS(user.find<DispatchPath>("Dispatch path").text(), "/Q4_K/input-block-major");
        VERIFY_HAS(user.rowOf("Runs", 0), "agrees");

        user.chooseFromButton("Fault", {"canonical-read-as-input-block-major"});
        user.press(Qt::Key_F5);
        VERIFY_HAS(user.rowOf("Runs", 1), "diverge");
        VERIFY_HAS(user.textOf("Diagnosis"), "Cause: canonical-read-as-input-block-major");

        user.clickCell("Divergence map", {3, 7});
        const Selection& selection = user.workspace.selection();
        QCOMPARE(selection.cell, Cell(3, 7));
        VERIFY_HAS(user.find<HistoryView>("Output history").summary(), "(3, 7)");
        QCOMPARE(user.window.grids().selectedBlock()->row, 7);
        const BlockGrid grid = user.workspace.weight()->view.storage().grid();
        const BlockIndex misread =
            grid.blockAt(BlockOrder::Canonical, grid.slotOf(BlockOrder::InputBlockMajor, *selection.block));
        QCOMPARE(user.window.grids().leftGrid().mark().value().cell, Cell(misread.row, misread.block));

        user.press(Qt::Key_F8);
        QCOMPARE(selection.cell, Cell(3, 8));
        user.press(Qt::SHIFT | Qt::Key_F8);
        QCOMPARE(selection.cell, Cell(3, 7));
        user.press(Qt::Key_F9);
        QCOMPARE(selection.cell, user.run().run.verdict.worst);
    }

    void aBlockOfTheGridDrivesTheOtherPanels() {
        WindowDriver user;
        user.click("Run");
        user.clickCell(user.window.grids().leftGrid().accessibleName(), {4, 2});
        user.press(Qt::Key_Down);
        QCOMPARE(user.workspace.selection().block, BlockIndex(5, 2));
        QCOMPARE(user.find<CellCanvas>("Divergence map").selectedCell(), Cell(0, 5));
        QCOMPARE(user.find<HistoryView>("Output history").table().currentIndex().row(), 2);
    }

    void aFallbackIsRemediedByOneClick() {
        WindowDriver user;
        user.chooseFromButton("Packs", {"No packs"});
        user.click("Run");
        QCOMPARE(user.run().run.name, "reference");
        VERIFY_HAS(user.textOf("Diagnosis"), "Why no fast kernel ran");
        user.click(user.find("Dispatch path").findChild<QAbstractButton*>()->text());
        QVERIFY(user.run().run.trace.kernel != nullptr);
        QCOMPARE(user.textOf("Packs"), "1 of 4");
    }

    void everySettingReachesTheRun() {
        WindowDriver user;
        user.type("Rows", "3");
        user.chooseFromButton("Activation", {"ones"});
        user.chooseFromButton("Activation", {"Rank 3"});
        user.chooseFromButton("Activation", {"Strided"});
        user.choose("Storage", "file");
        user.choose("Provider", "scalar");
        user.type("Threads", "2");
        user.click("Run");
        const RunRecord& record = user.run();
        QCOMPARE(record.truth->x.shape(), Shape({2, 3, 1536}));
        QCOMPARE(record.truth->x.get({1, 2, 9}), 1.0F);
        QCOMPARE(record.run.settings.threads, 2);
        for (const char* words : {"scalar/", "gather", "snapshot"}) {
            VERIFY_HAS(user.rowOf("Runs", 0), words);
        }
    }

    void allKernelsFillTheTableAndAnyTwoStandSideBySide() {
        WindowDriver user;
        user.click("Run all kernels");
        QCOMPARE(user.runCount(), std::ssize(settingsForAllKernels(user.workspace.weight()->view)));
        QCOMPARE(user.find<QTableView>("Runs").model()->rowCount(), user.runCount());
        QVERIFY(!user.find<Plot>("Time per kernel").isEmpty());
        for (const RunPtr& record : user.workspace.runs().all()) {
            QVERIFY(record->run.passed() && record->run.seconds >= user.run().run.seconds);
        }
        user.press(Qt::ALT | Qt::Key_2);
        QVERIFY(!user.shows("Divergence map of the second run"));

        user.clickRow("Runs", 0);
        user.clickRow("Runs", 2, Qt::ControlModifier);
        QCOMPARE(user.run().number, 3);
        QCOMPARE(user.workspace.selection().beside->number, 1);
        QVERIFY(!user.find<CellCanvas>("Divergence map of the second run").isEmpty());
        user.clickCell("Divergence map", {1, 1});
        QCOMPARE(user.run().number, 1);
        user.chooseFromButton("Side by side with", {"Run 2 "});
        QCOMPARE(user.workspace.selection().beside->number, 2);
        user.chooseFromButton("Side by side with", {"No other run"});
        QVERIFY(!user.shows("Divergence map of the second run"));

        user.clickRow("Runs", 1);
        const int before = user.runCount();
        user.press(Qt::Key_Delete);
        QCOMPARE(user.runCount(), before - 1);
        QVERIFY(!user.workspace.runs().numbered(2));
    }

    void aRunBringsBackItsTensor() {
        WindowDriver user;
        user.click("Run");
        user.selectTensor("ffn_up_exps");
        QVERIFY(user.find<CellCanvas>("Divergence map").isEmpty());
        user.find<QSpinBox>("Matrix").setFocus();
        user.press(Qt::Key_Up);
        QCOMPARE(user.workspace.weight()->name, "blk.1.ffn_up_exps.weight[1]");
        user.clickRow("Runs", 0);
        QCOMPARE(user.workspace.weight()->name, "blk.0.attn_q.weight");
    }

    void theRegistryStarsTheServingKernelAndRunsAnother() {
        WindowDriver user;
        user.click("Run");
        const QString serving = QString::fromStdString(user.run().run.name);
        user.press(Qt::CTRL | Qt::Key_2);
        const int starred = user.find<QTableView>("Kernel registry").currentIndex().row();
        VERIFY_HAS(user.rowOf("Kernel registry", starred), "★ " + serving);
        user.press(Qt::Key_Down);
        const QString next = user.rowOf("Kernel registry", starred + 1);
        user.click("Run this kernel");
        QVERIFY2(next.contains(QString::fromStdString(user.run().run.name)), qPrintable(next));
        QCOMPARE(user.runCount(), 2);
    }

    void errorsAppearInPlaceAndLoseNothing() {
        const WindowFiles files;
        WindowDriver user;
        user.click("Run");
        const RunPtr first = user.workspace.selection().run;

        user.open(files.folder.write("page.gguf", "<!DOCTYPE html><b>gone</b>"));
        VERIFY_HAS(user.textOf("Error"), "web page");
        user.drop({files.input});
        user.chooseFromPopup({"Use as the activation"});
        VERIFY_HAS(user.textOf("Error"), "768");
        VERIFY_HAS(user.textOf("Error"), "1536");
        QCOMPARE(user.workspace.activation().kind, ActivationKind::Gaussian);
        user.chooseFromButton("Packs", {"No packs"});
        user.chooseFromButton("Packs", {"Strict"});
        user.click("Run");
        VERIFY_HAS(user.textOf("Error"), "strict");

        QCOMPARE(user.workspace.selection().run, first);
        QCOMPARE(user.workspace.model().name(), "Sample model");
        user.chooseFromButton("Packs", {"All packs"});
        user.click("Run");
        QVERIFY(!user.shows("Error"));
    }
};

QUANTLENS_TEST(MainJobTest)

}  // namespace quantlens::test

#include "main_job_test.moc"
