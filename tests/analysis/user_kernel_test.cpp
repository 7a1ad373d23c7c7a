#include <QTest>

#include <thread>

#include "core/analysis/check_cases.h"
#include "core/analysis/kernel_check.h"
#include "core/format/table.h"
#include "tests/core/format_rows.h"
#include "tests/support/compiled_kernel.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class UserKernelTest : public QObject {
    Q_OBJECT

    TestFolder folder_;
    std::filesystem::path library_;
    const GroundTruth truth_ =
        computeGroundTruth(randomActivation({3, 160}), randomWeight(formatNamed("Q8_0"), {21, 160}));

    [[nodiscard]] UserKernel sample(const std::string& symbol) const {
        return {library_, symbol, &formatNamed("Q8_0")};
    }
    [[nodiscard]] Run runOf(const UserKernel& kernel) const { return runMatmul(truth_, {.userKernel = kernel}); }

private slots:
    void initTestCase() { library_ = compileKernel(folder_, "libsamples.so", kSampleKernels); }

    void misbehaviourIsAFinding_data() {
        QTest::addColumn<QString>("outcome");
        QTest::addColumn<QString>("words");
        const auto add = [](const char* symbol, const char* outcome, const char* words) {
            QTest::newRow(symbol) << outcome << words;
        };
        add("readsPastWeight", "overran", "past the end of the weight, which has 3,570 bytes, to byte 3570");
        add("writesPastY", "overran", "past the end of y");
        add("writesBeforeY", "overran", "4 bytes before the start of y");
        add("writesToX", "crashed", "byte 0 of x, which is read-only");
        add("followsNull", "crashed", "SIGSEGV at address 0x0");
        add("aborts", "crashed", "SIGABRT");
        add("exits", "crashed", "status 0");
        add("hangs", "timed-out", "0.2 s");
        add("floods", "timed-out", "0.2 s");
        add("noOutputTail", "returned", "left 15 of 63 outputs unwritten");
        add("accumulates", "returned", "without setting them first");
    }
    void misbehaviourIsAFinding() {
        QFETCH(QString, outcome);
        QFETCH(QString, words);
        UserKernel kernel = sample(QTest::currentDataTag());
        kernel.timeLimit = std::chrono::milliseconds(outcome == "timed-out" ? 200 : 60'000);
        const Run run = runOf(kernel);
        QVERIFY2(QString::fromStdString(run.call.finding).contains(words), run.call.finding.c_str());
        QCOMPARE(nameOf(run.call.outcome).data(), outcome);
        QVERIFY(!run.passed() && run.call.printed.size() <= 2000);
        QVERIFY(runOf(sample("right")).passed());
    }

    void whatCannotBeLoadedIsAnError() {
        VERIFY_ERROR(runOf(sample("absent")), "exports no symbol 'absent'");
        VERIFY_ERROR(runOf({folder_ / "absent.so", "right", &formatNamed("Q8_0")}), "No such file");
        VERIFY_ERROR(runOf({kSampleKernels, "right", &formatNamed("Q8_0")}), "invalid ELF header");
        VERIFY_ERROR(runOf({library_, "right", &formatNamed("Q4_0")}), "reads Q4_0 weights, and this one is Q8_0");
    }

    void aHangCanBeCancelled() {
        UserKernel kernel = sample("hangs");
        kernel.timeLimit = std::chrono::hours(1);
        Progress progress;
        const std::jthread canceller([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
            progress.cancel();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, runMatmul(truth_, {.userKernel = kernel}, &progress));
    }

    void aRebuiltLibraryIsReloaded() {
        const UserKernel kernel{compileKernel(folder_, "libmine.so", kSampleKernels, {"-Dbackward=mine"}), "mine",
                                &formatNamed("Q8_0")};
        QVERIFY(!runOf(kernel).passed());
        compileKernel(folder_, "libmine.so", kSampleKernels, {"-Dright=mine"});
        QVERIFY(runOf(kernel).passed());
    }

    void aKernelMayUseOpenMpAfterThisProcessHas() {
        QVERIFY(runMatmul(computeGroundTruth(truth_.x, truth_.weight, {2})).passed());
        const Run run = runOf(
            {compileKernel(folder_, "libomp-kernel.so", kSampleKernels, {"-fopenmp"}), "right", &formatNamed("Q8_0")});
        QVERIFY2(run.passed(), run.call.finding.c_str());
    }

    void correctKernelsPassTheSweep() {
        QCOMPARE(checkKernel(sample("right")).text(), "All 84 cases agree with ground truth within float32 rounding.");
        QCOMPARE(checkKernel(sample("rounds")).text(), "All 84 cases agree with ground truth within int8 rounding.");
        UserKernel kernel = sample("otherOrder");
        kernel.order = BlockOrder::InputBlockMajor;
        QVERIFY(!checkKernel(kernel).failure);
    }

    void aBiasThatPassesForRoundingIsPointedOut() {
        const CheckReport report = checkKernel(sample("dividesBy128"));
        QCOMPARE_LT(std::abs(report.gain.value() - 127.0 / 128), 3e-4);
        QVERIFY2(report.text().find("are 0.992") != std::string::npos, report.text().c_str());
    }

    void aWrongRowStrideIsNotBlamedOnTheWeightAlone() {
        QVERIFY(checkKernel(sample("wrongRowStride")).text().find("wrong stride") != std::string::npos);
        QVERIFY(checkKernel(sample("backward")).text().find("wrong stride") == std::string::npos);
    }

    void ourOwnKernelsPassTheSweepsCasesAsForeignOnes_data() { addFormatRows(hasKernels); }
    void ourOwnKernelsPassTheSweepsCasesAsForeignOnes() {
        for (const CheckRecipe& recipe : checkSweep(formatOfRow())) {
            if (recipe.out > 100) {
                continue;
            }
            const GroundTruth truth = computeGroundTruth(recipe.activation(), recipe.weight(), {1});
            for (const auto& [precision, name] : kPrecisions) {
                const Run run = runMatmul(truth, {.precision = precision, .threads = 1});
                QVERIFY2(run.passed() && judgeForeign(truth, run.output.floats()).agrees(),
                         (run.name + ": " + recipe.description()).c_str());
            }
        }
    }

    void aFailureIsNamedAndShrunk_data() {
        QTest::addColumn<QString>("causes");
        QTest::addColumn<QString>("smallest");
        const auto add = [](const char* symbol, const char* causes, const char* smallest) {
            QTest::newRow(symbol) << causes << smallest;
        };
        add("otherOrder", "canonical-read-as-input-block-major", "[2, 64] with random data, 1 activation row");
        add("flushes", "subnormal-scales-flushed", "[1, 32] with subnormal scales, 1 activation row");
        add("noTailsAtAll", "last-block-skipped,output-tail-unwritten", "[1, 32] with random data, 1 activation row");
        add("repeatsThirdBlock", "", "[1, 128] with random data, 1 activation row");
        add("dividesByZero", "", "[1, 32] with zero blocks, 1 activation row");
        add("byteForOutput", "", "[257, 32] with random data, 1 activation row");
        add("writesPastY", "", "[1, 32] with random data, 3 activation rows");
    }
    void aFailureIsNamedAndShrunk() {
        QFETCH(QString, causes);
        QFETCH(QString, smallest);
        const CheckReport report = checkKernel(sample(QTest::currentDataTag()));
        QVERIFY(report.failure);
        QCOMPARE(idsOf(report.failure->diagnosis.causes).c_str(), causes);
        QCOMPARE(report.failure->smallest.description.c_str(), "Q8_0 " + smallest);
    }

    void oneHotActivationsShowWhichBlockWasRead() {
        const RecoveredWeight repeated = *recoverWeight(sample("repeatsThirdBlock"), truth_.weight);
        for (std::int64_t slot = 0; slot < repeated.grid.count(); ++slot) {
            QCOMPARE(repeated.reads[slot].kind, slot % 5 > 2 ? BlockRead::Kind::OtherBlock : BlockRead::Kind::Right);
            QCOMPARE(repeated.reads[slot].source, (BlockIndex{slot / 5, std::min<std::int64_t>(slot % 5, 2)}));
        }
        QCOMPARE(repeated.values.get({4, 130}), truth_.weight.get({4, 66}));
        QCOMPARE(recoverWeight(sample("backward"), truth_.weight)->findings.back(),
                 "From position 0 on, they hold elements 31, 30, 29, 28, 27, 26, 25, 24, …");
        QVERIFY(recoverWeight(sample("rounds"), truth_.weight)->findings.front().starts_with("Every weight is right"));
        QVERIFY(!recoverWeight(sample("aborts"), truth_.weight));
    }
};

QUANTLENS_TEST(UserKernelTest)

}  // namespace quantlens::test

#include "user_kernel_test.moc"
