#include "core/analysis/run.h"

#include <QTest>

#include <numeric>

#include "core/analysis/cell_history.h"
#include "core/analysis/command_line.h"
#include "core/format/fields.h"
#include "core/format/table.h"
#include "tests/analysis/rounded_products.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class RunTest : public QObject {
    Q_OBJECT

    const TensorView weight_ = randomWeight(formatNamed("Q4_K"), {21, 768});
    const GroundTruth truth_ = computeGroundTruth(randomActivation({3, 768}), weight_);

    static void verifyAgainstPlainLoop(const TensorView& x, const TensorView& weight) {
        const GroundTruth truth = computeGroundTruth(x, weight);
        const std::vector<float> xs = x.decode();
        const std::vector<float> ws = weight.decode();
        const std::int64_t in = x.columns();
        QCOMPARE(truth.cellCount(), x.rows() * weight.rows());
        for (std::int64_t i = 0; i < truth.cellCount(); ++i) {
            double sum = 0;
            for (std::int64_t k = 0; k < in; ++k) {
                sum += static_cast<double>(xs[truth.cellAt(i).row * in + k]) * ws[truth.cellAt(i).column * in + k];
            }
            QCOMPARE_LE(std::abs(truth.values[i] - sum), 1e-11);
        }
    }

private slots:
    void groundTruthIsThePlainSumForAnyView() {
        verifyAgainstPlainLoop(randomActivation({37, 768}), weight_.prepack(BlockOrder::RowInterleaved));
        verifyAgainstPlainLoop(randomActivation({2, 3, 21}), weight_.transpose());
        verifyAgainstPlainLoop(randomActivation({45}), weight_.narrow(1, 250, 45).step(0, 2));
        verifyAgainstPlainLoop(randomActivation({0, 768}), weight_);
        verifyAgainstPlainLoop(randomActivation({2, 768}), weight_.narrow(0, 0, 0));
        verifyAgainstPlainLoop(randomActivation({2, 0}), weight_.narrow(1, 0, 0));
    }

    void groundTruthCanBeCancelled() {
        Progress progress;
        progress.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, computeGroundTruth(truth_.x, weight_, {.progress = &progress}));
    }

    void activationsHaveTheirKindRankAndStride() {
        const Shape weight{5, 96};
        const TensorView plain = makeActivation({.rank = 3, .rows = 4, .batch = 3, .seed = 9}, weight);
        const TensorView strided =
            makeActivation({.rank = 3, .rows = 4, .batch = 3, .seed = 9, .strided = true}, weight);
        QCOMPARE(plain.shape(), (Shape{3, 4, 96}));
        QVERIFY(!strided.isContiguous() && strided.decode() == plain.decode());
        QVERIFY(makeActivation({.rank = 3, .rows = 4, .batch = 3}, weight).decode() != plain.decode());
        QCOMPARE(makeActivation({.kind = ActivationKind::Ones, .rank = 1}, weight).decode(), std::vector<float>(96, 1));
        const TensorView hot = makeActivation({.kind = ActivationKind::OneHot, .rows = 2, .hotIndex = 95}, weight);
        QVERIFY(hot.get({0, 95}) == 1 && hot.get({1, 0}) == 1 && std::ranges::count(hot.decode(), 0.0F) == 190);
        VERIFY_ERROR(makeActivation({.kind = ActivationKind::Given, .given = truth_.x}, weight),
                     "[3, 768] does not fit the weight [5, 96]");
    }

    void aVerdictCountsAndFindsDivergences() {
        std::vector<float> y = exactProduct(truth_.x, weight_);
        y[truth_.indexOf({0, 4})] += 1;
        y[truth_.indexOf({2, 7})] = NAN;
        const Verdict verdict = judge(truth_, y, Arithmetic::Float32);
        QCOMPARE(verdict.summary(), "2 of 63 cells diverge, 1 of them NaN or infinite");
        QCOMPARE(verdict.worst, (Cell{2, 7}));
        QVERIFY(nextDivergence(truth_, y, Arithmetic::Float32) == (Cell{0, 4}));
        QVERIFY(nextDivergence(truth_, y, Arithmetic::Float32, Cell{0, 4}) == (Cell{2, 7}));
        QVERIFY(nextDivergence(truth_, y, Arithmetic::Float32, Cell{2, 7}) == (Cell{0, 4}));
        QVERIFY(nextDivergence(truth_, y, Arithmetic::Float32, Cell{0, 2}, true) == (Cell{2, 7}));
    }

    void aSummaryGroupsItsDigitsAndClaimsNothingOfNoCells() {
        QCOMPARE((Verdict{.cells = 1234567, .diverged = 1000}.summary()), "1,000 of 1,234,567 cells diverge");
        QCOMPARE(Verdict().summary(), "there are no outputs to judge");
    }

    void aTruthThatIsNotFiniteNamesItsSourceAndNeverAgrees() {
        std::vector<std::byte> bytes = bytesOf(weight_);
        writeItem(weight_.format().field(Role::Scale), 0, 0x7E00, &bytes[(5 * 3 + 2) * weight_.format().blockBytes]);
        const Run run = runMatmul(computeGroundTruth(truth_.x, weight_.withBytes(Bytes::borrow(bytes))));
        QVERIFY(run.verdict.diverged == 0 && !run.passed());
        QVERIFY(run.verdict.nonFiniteTruth->block == (BlockIndex{5, 2}));

        std::vector<float> x = truth_.x.decode();
        x[768 + 9] = INFINITY;
        QCOMPARE(computeGroundTruth(TensorView::borrow(x, {3, 768}), weight_).nonFinite->description,
                 "element (1, 9) of the activation is infinity");
    }

    void everyOrderWorksInEveryStorage() {
        for (const auto& [order, orderName] : kBlockOrders) {
            for (const auto& [storage, storageName] : kStorageKinds) {
                const Run run = runMatmul(truth_, {.order = order, .storage = storage, .strict = true});
                QVERIFY(run.passed() && run.storage == storage && run.trace.kernel->order() == order);
                QCOMPARE(run.trace.adapters().size(), storage == StorageKind::File ? 1U : 0U);
            }
        }
    }

    void allKernelsAreEachTheOneThatRuns() {
        const std::vector<RunSettings> all = settingsForAllKernels(weight_, {.packs = {}, .strict = true});
        QCOMPARE_GE(all.size(), 4U);
        for (const RunSettings& settings : all) {
            const Run run = runMatmul(truth_, settings);
            QVERIFY(run.passed() && run.trace.kernel == settings.kernel && run.gigaflops > 0);
        }
        QCOMPARE(runMatmul(truth_, all.back()).name, "reference");
    }

    void aRemedyReachesAKernel() {
        for (const RunSettings& settings :
             {RunSettings{.packs = {}}, RunSettings{.packs = {Pack::InputBlockMajor}},
              RunSettings{.provider = "Reference"}, RunSettings{.mode = DispatchMode::PerElement}}) {
            const Run slow = runMatmul(truth_, settings);
            QVERIFY(slow.passed() && slow.trace.fallback);
            QVERIFY(runMatmul(truth_, withRemedy(settings, slow.trace.fallback->remedy)).trace.kernel != nullptr);
        }
    }

    void theErrorOfRoundingIsTheAdapters() {
        QVERIFY(!splitError(truth_, runMatmul(truth_)));
        const Run run = runMatmul(truth_, {.precision = Precision::Fast});
        if (run.trace.arithmetic() != Arithmetic::Int8) {
            QSKIP("this CPU has no int8 kernel");
        }
        const ErrorSplit split = *splitError(truth_, run);
        QVERIFY(split.adapter > 1e-3 && split.kernel < 1e-5);
    }

    void aForeignOutputMustFit() {
        const TensorView y = matmul(truth_.x, weight_);
        QVERIFY(runOfOutput(truth_, y.reshape({63}), "flat").passed());
        QVERIFY(runOfOutput(truth_, y.reshape({1, 3, 21}), "batched").passed());
        VERIFY_ERROR(runOfOutput(truth_, y.transpose(), ""), "gives [3, 21], so it looks transposed");
    }

    void aHistoryAddsUpToTheTruthAndToEachReplay() {
        const Cell cell{1, 17};
        for (const Fault& fault : allFaults()) {
            if (fault.appliesTo(weight_.format())) {
                const HistoryStep last = cellHistory(truth_, cell, {&fault}).steps.back();
                QCOMPARE(last.runningSum, truth_.values[truth_.indexOf(cell)]);
                QCOMPARE(static_cast<float>(last.replayedSum),
                         replayFaults({&fault}, truth_.x, weight_)[truth_.indexOf(cell)]);
            }
        }
    }

    void aHistoryNamesTheBlockThatWasRead() {
        const FaultSet faults{&faultNamed("canonical-read-as-input-block-major")};
        const CellHistory history = cellHistory(truth_, {2, 0}, faults);
        QVERIFY(!history.steps[0].readInstead);
        // Slot 1·21 + 0 of the canonical bytes.
        QVERIFY(history.steps[1].readInstead == (BlockIndex{7, 0}));
        const std::vector<float> errors = blockErrorShares(truth_, 2, faults);
        QCOMPARE(errors[0], 0.0F);
        QCOMPARE(errors[1], static_cast<float>(std::abs(history.steps[1].replayedShare - history.steps[1].share)));
    }

    void aCommandLineIsQuotedForTheShell() {
        QCOMPARE(matmulCommandLine({"m", "a\033'b"}, {.rank = 1}, {}), "quantlens matmul m $'a\\033\\047b' --vector");
        QCOMPARE(matmulCommandLine({"my model.gguf", "it's[2]"}, {.rows = 3}, {.packs = {}}),
                 "quantlens matmul 'my model.gguf' 'it'\\''s[2]' --rows 3 --packs none");
        QCOMPARE(matmulCommandLine({"m.gguf", "-$(w)"}, {.rank = 1}, {}),
                 "quantlens matmul --vector -- m.gguf '-$(w)'");
    }
};

QUANTLENS_TEST(RunTest)

}  // namespace quantlens::test

#include "run_test.moc"
