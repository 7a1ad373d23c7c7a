#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <QTest>

#include <csignal>

#include "core/analysis/activation.h"
#include "core/analysis/audit.h"
#include "core/format/table.h"
#include "core/io/arrays.h"
#include "core/io/model.h"
#include "core/io/quantize.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class ChangedFileTest : public QObject {
    Q_OBJECT

    TestFolder folder_;
    const TensorView weight_ = randomWeight(formatNamed("Q8_0"), {600, 1024});
    const std::string contents_ = GgufBuilder().key("k", 4, "1234").tensor("a", weight_).tensor("w", weight_).build();

private slots:
    void aTruncatedMappingIsSafeToReadAndGivesNoResult() {
        const Model model = Model::open(folder_.write("m", contents_));
        const TensorView view = model.view("w");
        const GroundTruth truth = computeGroundTruth(makeActivation({}, view.shape()), view);
        QVERIFY(!model.hasChanged());
        folder_.write("m", "");

        QCOMPARE(view.decode(), std::vector<float>(view.shape().elementCount()));
        QVERIFY(model.hasChanged());
        QVERIFY_THROWS_EXCEPTION(FileChanged, runMatmul(truth));
        QVERIFY_THROWS_EXCEPTION(FileChanged, runMatmul(truth, {.storage = StorageKind::File}));
        QVERIFY_THROWS_EXCEPTION(FileChanged, (void)model.metadata());
        QVERIFY_THROWS_EXCEPTION(FileChanged, quantize(view, formatNamed("Q4_0")));
        OutputFile output(folder_ / "w.npy");
        QVERIFY_THROWS_EXCEPTION(FileChanged, writeNpy(output, view));
    }

    void aRewriteOfTheSameSizeAndTimeIsSeenThroughCopies() {
        const auto path = folder_.write("m", contents_);
        const TensorView view = Model::open(path).view("w");
        const Bytes heap = view.storage().bytes().as(StorageKind::Heap);
        const TensorView quantized = quantize(view, formatNamed("F16"));
        QVERIFY(!heap.hasChanged());
        const auto time = std::filesystem::last_write_time(path);
        std::filesystem::last_write_time(folder_.write("m", contents_), time);
        QVERIFY(heap.hasChanged());
        QVERIFY(quantized.storage().bytes().as(StorageKind::File).hasChanged());
    }

    void anotherBusErrorStillEndsTheProcess() {
        const auto path = folder_.write("m", contents_);
        const pid_t child = ::fork();
        if (child == 0) {
            ::prctl(PR_SET_DUMPABLE, 0);
            struct sigaction once{};
            once.sa_sigaction = [](int, siginfo_t*, void*) {};
            once.sa_flags = SA_SIGINFO | SA_RESETHAND;
            ::sigaction(SIGBUS, &once, nullptr);
            const Model model = Model::open(path);
            (void)::raise(SIGBUS);
            (void)::raise(SIGBUS);
            ::_exit(0);
        }
        int status = 0;
        QCOMPARE(::waitpid(child, &status, 0), child);
        QVERIFY(WIFSIGNALED(status) && WTERMSIG(status) == SIGBUS);
    }

    void aReplacementIsSeen() {
        const Model model = Model::open(folder_.write("m", contents_));
        std::filesystem::rename(folder_.write("new", contents_), folder_ / "m");
        VERIFY_ERROR(model.throwIfChanged(), "changed while it was open");
        QVERIFY(!Model::open(folder_ / "m").hasChanged());
    }

    void anAuditStopsWhenItsFileIsCut() {
        const Model model = Model::open(folder_.write("m", contents_));
        int rows = 0;
        const auto cut = [&](const AuditRow&) {
            ++rows;
            folder_.write("m", "");
        };
        QVERIFY_THROWS_EXCEPTION(FileChanged, auditModel(model, {.onRow = cut}));
        QCOMPARE(rows, 1);
    }
};

QUANTLENS_TEST(ChangedFileTest)

}  // namespace quantlens::test

#include "changed_file_test.moc"
