#include <QAbstractItemModelTester>
#include <QSortFilterProxyModel>
#include <QTest>

#include "core/format/table.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "widgets/models/audit_model.h"
#include "widgets/models/registry_model.h"
#include "widgets/models/run_model.h"

namespace quantlens::test {
namespace {

QString shownIn(const QAbstractItemModel& model, int row, int column, int role = Qt::DisplayRole) {
    return model.index(row, column).data(role).toString();
}

}  // namespace

class TableModelsTest : public QObject {
    Q_OBJECT

private slots:
    void theRegistryListsEveryKernelAndStarsOne() {
        RegistryModel model;
        const QAbstractItemModelTester tester(&model);
        QCOMPARE(model.rowCount(), std::ssize(Registry::standard().kernels()));
        const Kernel& kernel = kernelNamed("scalar/Q4_K/input-block-major");
        model.setServingKernel(&kernel);
        const int row = model.rowOf(&kernel);
        QCOMPARE(shownIn(model, row, RegistryModel::KernelColumn), "★ scalar/Q4_K/input-block-major");
        QCOMPARE(shownIn(model, row, RegistryModel::CpuColumn), "✓ runs");
        QCOMPARE(RegistryModel(Registry()).rowCount(), 0);
    }

    void runsComeAndGoAndSortByNumbers() {
        const GroundTruth truth =
            computeGroundTruth(randomActivation({2, 96}), randomWeight(formatNamed("Q8_0"), {5, 96}));
        RunModel model;
        const QAbstractItemModelTester tester(&model);
        Run right = runMatmul(truth);
        Run wrong = runMatmul(truth, {.faults = {&faultNamed("raw-codes")}});
        right.seconds = 0.010;
        wrong.seconds = 0.009;
        model.add(7, "w", right);
        model.add(8, "w", wrong);
        model.add(9, "w", runMatmul(truth, {.packs = {}}));
        QCOMPARE(shownIn(model, 0, RunModel::VerdictColumn), "✓ agrees");
        QCOMPARE(shownIn(model, 1, RunModel::VerdictColumn), "✗ 10 cells diverge");
        QCOMPARE(shownIn(model, 2, RunModel::KernelColumn), "⚠ reference");
        model.remove(9);
        QCOMPARE(model.rowOf(9), -1);

        QSortFilterProxyModel sorted;
        sorted.setSourceModel(&model);
        sorted.setSortRole(kSortRole);
        sorted.sort(RunModel::TimeColumn);
        QCOMPARE(shownIn(sorted, 0, RunModel::TimeColumn), "9 ms");
        model.clear();
        QCOMPARE(sorted.rowCount(), 0);
    }

    void auditRowsKeepANameAsText() {
        AuditModel model;
        const QAbstractItemModelTester tester(&model);
        model.append({});
        model.append(std::vector<AuditRow>{
            {.tensor = {.name = "<i>w</i>\n"}, .status = AuditStatus::Unhealthy, .findings = {"overlaps"}},
            {.index = 1, .status = AuditStatus::Agrees, .kernel = "reference", .fallback = "no kernel"}});
        QCOMPARE(shownIn(model, 0, AuditModel::StatusColumn), "✗ unhealthy");
        QVERIFY(!shownIn(model, 0, AuditModel::TensorColumn).contains('\n'));
        QVERIFY(shownIn(model, 0, AuditModel::TensorColumn, Qt::ToolTipRole).contains("&lt;i&gt;"));
        QVERIFY(model.index(1, AuditModel::KernelColumn).data(Qt::ToolTipRole).toString().contains("no kernel"));
        model.clear();
        QCOMPARE(model.rowCount(), 0);
    }
};

QUANTLENS_TEST(TableModelsTest)

}  // namespace quantlens::test

#include "table_models_test.moc"
