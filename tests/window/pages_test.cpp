#include <QAbstractItemModelTester>
#include <QLabel>
#include <QTableView>

#include "tests/support/suites.h"
#include "tests/window/window_driver.h"
#include "tests/window/window_files.h"
#include "widgets/plots/plot.h"

namespace quantlens::test {

class PagesTest : public QObject {
    Q_OBJECT

private slots:
    void anAuditRowLeadsToItsBadBlock() {
        const Format& format = formatNamed("Q8_0");
        const TensorView experts = randomWeight(format, {3, 5, 96});
        std::string bytes = storedBytes(experts);
        const std::size_t slot = (2 * 5 + 4) * 3 + 1;
        bytes.replace(slot * format.blockBytes, 2, "\xff\x7f");
        const TestFolder folder;
        WindowDriver user;
        user.open(folder.write("sick.gguf", GgufBuilder()
                                                .tensor("good", WindowFiles::upWeight())
                                                .tensor("experts", experts.shape(), format.ggmlType, bytes)
                                                .build()));
        user.press(Qt::Key_F6);
        const QAbstractItemModelTester rules(user.find<QTableView>("Audit").model());
        VERIFY_HAS(user.window.findChild<QLabel*>("auditSummary")->text(), "1 unhealthy");
        VERIFY_HAS(user.rowOf("Audit", 0), "experts");
        VERIFY_HAS(user.rowOf("Audit", 1), "agrees");

        user.click("Export CSV…");
        user.answerFileDialog(folder / "audit");
        user.click("Export JSON…");
        user.answerFileDialog(folder / "audit");
        VERIFY_HAS(QString::fromStdString(contentsOfFile(folder / "audit.csv")), "at (4, 1) of matrix 2");
        VERIFY_HAS(QString::fromStdString(contentsOfFile(folder / "audit.json")), "\"unhealthy\"");

        user.clickRow("Audit", 0);
        user.press(Qt::Key_Return);
        QCOMPARE(user.workspace.weight()->name, "experts[2]");
        QCOMPARE(user.workspace.selection().block, BlockIndex(4, 1));
        QVERIFY(user.shows("Dispatch path"));

        user.workspace.selectBlock({0, 0});
        user.click("Run");
        QCOMPARE(user.workspace.selection().block, BlockIndex(4, 1));
    }

    void anAuditCountsFallbacksAndTakesTheirRemedy() {
        WindowDriver user;
        const auto auditSummary = [&] {
            user.press(Qt::Key_F6);
            return user.window.findChild<QLabel*>("auditSummary")->text();
        };
        user.chooseFromButton("Packs", {"canonical"});
        VERIFY_HAS(auditSummary(), "11 fell back");
        user.press(Qt::CTRL | Qt::Key_1);
        user.choose("Order", "row-interleaved");
        QCOMPARE(auditSummary(), "✓ 14 tensors: 14 agree");
    }

    void anAuditOfAnotherModelIsDropped() {
        const WindowFiles files;
        WindowDriver user;
        user.press(Qt::Key_F6);
        QCOMPARE(user.find<QTableView>("Audit").model()->rowCount(), std::ssize(user.workspace.model().tensors()));
        user.open(files.model);
        user.press(Qt::CTRL | Qt::Key_3);
        QCOMPARE(user.find<QTableView>("Audit").model()->rowCount(), 0);
        QVERIFY(!user.find("Export CSV…").isEnabled());
    }

    void theBenchmarkPlotsItsResultsAndKeepsThemAfterABadPlan() {
        WindowDriver user;
        user.press(Qt::CTRL | Qt::Key_4);
        user.type("Shape", "48 x 768");
        user.type("Row counts", "1, 8");
        user.choose("Precision", "exact");
        user.click("Start the benchmark");
        QAbstractItemModel* results = user.find<QTableView>("Benchmark results").model();
        const QAbstractItemModelTester rules(results);
        QCOMPARE(results->rowCount(), 2);
        QVERIFY(user.rowOf("Benchmark results", 1).startsWith("8 | "));
        QVERIFY(!user.find<Plot>("Time against rows").isEmpty() && !user.find<Plot>("Roofline").isEmpty());

        user.type("Shape", "48x100");
        user.click("Start the benchmark");
        VERIFY_HAS(user.textOf("Error"), "256");
        QCOMPARE(results->rowCount(), 2);
    }
};

QUANTLENS_TEST(PagesTest)

}  // namespace quantlens::test

#include "pages_test.moc"
