#include "core/support/parallel.h"

#include <QTest>

#include <vector>

#include "tests/support/error_of.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class ParallelTest : public QObject {
    Q_OBJECT

private slots:
    void everyTaskRunsOnce() {
        for (const int threads : {1, 2, 5}) {
            for (const int count : {0, 1, 2, 5, 6, 100}) {
                std::vector<int> runs(count);
                Progress progress;
                parallelFor(count, {threads, &progress}, [&](std::int64_t task) { ++runs[task]; });
                QCOMPARE(runs, std::vector<int>(count, 1));
                QCOMPARE(progress.fraction(), count == 0 ? 0.0 : 1.0);
            }
        }
    }

    void anErrorInATaskReachesTheCaller() {
        const auto failOnce = [](std::int64_t task) {
            if (task == 7) {
                throw Error("task 7 failed");
            }
        };
        VERIFY_ERROR(parallelFor(50, {.threads = 3}, failOnce), "task 7 failed");
    }

    void cancellingAnOuterJobStopsTheLoop() {
        Progress outer;
        Progress inner(&outer);
        int runs = 0;
        const auto cancelAtOnce = [&](std::int64_t) {
            ++runs;
            outer.cancel();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, parallelFor(50, {1, &inner}, cancelAtOnce));
        QCOMPARE(runs, 1);
    }
};

QUANTLENS_TEST(ParallelTest)

}  // namespace quantlens::test

#include "parallel_test.moc"
