#include <QHeaderView>
#include <QTableView>

#include "tests/support/suites.h"
#include "tests/window/window_driver.h"
#include "tests/window/window_files.h"
#include "widgets/base/file_text.h"
#include "widgets/base/view.h"
#include "widgets/models/audit_model.h"

namespace quantlens::test {

class ViewsInWindowTest : public QObject {
    Q_OBJECT

private slots:
    void theFileMenuSavesTheViewsInSight() {
        const TestFolder folder;
        WindowDriver user;
        user.click("Run");
        const auto save = [&](const QString& view, const QString& type) {
            user.chooseFromMenuBar({"File", "Save a View", view, "Save as " + type + "…"});
            user.answerFileDialog(folder / view.toStdString());
            return fromPath(folder / QString(view + '.' + type.toLower()).toStdString());
        };
        for (const char* view : {"Block grids", "Divergence map", "Block inspector", "Dispatch path"}) {
            const QImage saved(save(view, "PNG"));
            QCOMPARE(saved, user.find<View>(view).toImage().convertToFormat(saved.format()));
        }
        user.window.reveal(Panel::Plots);
        user.window.settle();
        QVERIFY(contentsOfFile(toPath(save("Error histogram", "PDF"))).starts_with("%PDF"));
    }

    void theRunTableFitsASmallScreen() {
        WindowDriver user;
        user.window.resize(1366, 700);
        user.window.resetLayout();
        user.workspace.setSettings(
            {.precision = Precision::Fast, .faults = {&faultNamed("canonical-read-as-input-block-major")}});
        user.click("Run");
        const QTableView& table = user.find<QTableView>("Runs");
        QTRY_VERIFY(table.columnWidth(1) > 150);
        QVERIFY(table.horizontalHeader()->length() <= table.viewport()->width());
    }

    void anAuditsFindingsAreInSightOnASmallScreen() {
        const TensorView weight = randomWeight(formatNamed("Q8_0"), {5, 96});
        const TestFolder folder;
        WindowDriver user;
        user.window.resize(1366, 700);
        user.window.resetLayout();
        user.open(folder.write("sick.gguf", GgufBuilder()
                                                .tensor("blk.10.attn_output.weight", WindowFiles::upWeight())
                                                .tensor("sick", weight.shape(), weight.format().ggmlType,
                                                        storedBytes(weight).replace(0, 2, "\xff\x7f"))
                                                .build()));
        user.press(Qt::Key_F6);
        const QTableView& table = user.find<QTableView>("Audit");
        QVERIFY(table.columnWidth(AuditModel::FindingsColumn) > 80);
        QVERIFY(table.horizontalHeader()->length() <= table.viewport()->width());
    }
};

QUANTLENS_TEST(ViewsInWindowTest)

}  // namespace quantlens::test

#include "views_in_window_test.moc"
