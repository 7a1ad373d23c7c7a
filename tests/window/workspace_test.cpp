#include "app/workspace/workspace.h"

#include <QSemaphore>
#include <QSignalSpy>
#include <QTest>
#include <QThread>

#include "core/io/sample_model.h"
#include "tests/support/suites.h"
#include "tests/window/window_files.h"

namespace quantlens::test {

class WorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void aNewerRequestDropsTheResultOfAnOlderOne() {
        Jobs jobs;
        QSemaphore started;
        QList<int> delivered;
        const auto deliver = [&](int value) { delivered << value; };
        jobs.start(
            Lane::Run, "first",
            [&](JobContext& job) {
                started.release();
                while (!job.progress.cancelled()) {
                    QThread::yieldCurrentThread();
                }
                job.post([&] { deliver(0); });
                return 1;
            },
            deliver);
        started.acquire();
        jobs.start(Lane::Run, "second", [](JobContext&) { return 2; }, deliver);
        jobs.waitUntilIdle();
        QCOMPARE(delivered, QList{2});
    }

    void workIsOffTheUiThreadAndWhatItThrowsIsReported() {
        Jobs jobs;
        const QSignalSpy failures(&jobs, &Jobs::failed);
        QThread* worker = nullptr;
        jobs.start(
            Lane::Open, "where", [](JobContext&) { return QThread::currentThread(); },
            [&](QThread* thread) { worker = thread; });
        jobs.start(Lane::Run, "throwing", [](JobContext&) -> int { throw Error("the cause"); }, [](int) {});
        jobs.waitUntilIdle();
        QVERIFY(worker != nullptr && worker != QThread::currentThread());
        QCOMPARE(failures.size(), 1);
        QCOMPARE(failures[0][2].toString(), "the cause");
    }

    void requestsWaitForTheWeightThatIsLoading() {
        const WindowFiles files;
        Workspace workspace;
        workspace.setModel(sampleModel());
        workspace.open(files.model, "<b>dense</b>");
        workspace.quantizeTo(&formatNamed("Q8_0"));
        workspace.loadActivation(files.input);
        workspace.run();
        workspace.jobs().waitUntilIdle();
        QCOMPARE(workspace.runs().all().size(), 1);
        QCOMPARE(workspace.selection().run->truth->weight.format().name, "Q8_0");
        QCOMPARE(workspace.selection().run->truth->rows, 3);
    }

    void aFailedOrCancelledOpenRunsNothingOnTheOldWeight() {
        const WindowFiles files;
        Workspace workspace;
        const QSignalSpy failures(&workspace, &Workspace::failed);
        workspace.setModel(sampleModel());
        workspace.open(files.model, "blk.0.upp");
        workspace.run();
        workspace.jobs().waitUntilIdle();
        QVERIFY(failures.at(0).at(0).toString().contains("blk.0.up'"));
        workspace.open(files.model);
        workspace.run();
        workspace.jobs().cancelAll();
        workspace.jobs().waitUntilIdle();
        QCOMPARE(failures.size(), 1);
        QVERIFY(workspace.runs().all().empty());
        QCOMPARE(workspace.model().name(), "Sample model");
    }

    void aRunThatEndsLateDoesNotMoveTheSelection() {
        Workspace workspace;
        workspace.setModel(sampleModel());
        workspace.run();
        workspace.selectTensor("blk.0.attn_k.weight");
        workspace.jobs().waitUntilIdle();
        QCOMPARE(workspace.runs().all().size(), 1);
        QCOMPARE(workspace.weight()->name, "blk.0.attn_k.weight");
        QVERIFY(!workspace.selection().run);
    }

    void aThousandRunsKeepOnlyTheLatestAndTheOneBeside() {
        Workspace workspace;
        workspace.setModel(sampleModel(), "blk.0.ffn_up.weight");
        workspace.run();
        workspace.jobs().waitUntilIdle();
        const RunRecord model = *workspace.selection().run;
        workspace.addRun(model);
        const std::weak_ptr<const RunRecord> second = workspace.selection().run;
        workspace.showBeside(workspace.runs().numbered(1));
        for (int run = 2; run < 1000; ++run) {
            workspace.addRun(model);
        }
        QCOMPARE(workspace.runs().all().size(), RunList::kMaxRuns);
        QVERIFY(workspace.runs().numbered(1) && workspace.runs().numbered(1000));
        QVERIFY(second.expired());
    }

    void largeRunsAreKeptWithinAByteLimit() {
        Workspace workspace;
        workspace.setModel(sampleModel());
        workspace.run();
        workspace.jobs().waitUntilIdle();
        RunList runs;
        RunRecord large = *workspace.selection().run;
        const std::int64_t bytes = RunList::kMaxBytes / 4;
        for (int run = 0; run < 6; ++run) {
            large.run.output = TensorView(Bytes::allocate(bytes).bytes, float32Format(), {bytes / 4});
            runs.add(large);
        }
        QCOMPARE(runs.all().size(), 3);
        QCOMPARE(runs.all().back()->number, 6);
    }
};

QUANTLENS_TEST(WorkspaceTest)

}  // namespace quantlens::test

#include "workspace_test.moc"
