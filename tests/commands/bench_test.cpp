#include <QTest>

#include <set>

#include "tests/commands/run_command.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class BenchCommandTest : public QObject {
    Q_OBJECT

private slots:
    void reportsEveryContenderOfEveryCase() {
        const CommandResult result = run({"bench", "--formats", "q4_k,Q8_0", "--shapes", "37x768", "--rows", "1,9",
                                          "--order", "canonical,input-block-major", "--precision", "exact,fast",
                                          "--threads", "2", "--time", "1", "--json"});
        QCOMPARE(result.status, kExitAgrees);
        const nlohmann::json results = result.json()["results"];
        std::set<std::string> distinct;
        for (const nlohmann::json& row : results) {
            const std::string format = row["format"];
            const std::string order = row["order"];
            distinct.insert(format + order + row["rows"].dump() + row["precision"].dump());
            QVERIFY(row["out"] == 37 && row["in"] == 768 && row["diverged"] == 0);
            QVERIFY(row["kernel"].get<std::string>().find(std::string(format).append("/").append(order)) !=
                    std::string::npos);
            QVERIFY(row["relative_rms_error"] > 0 &&
                    row["relative_rms_error"] < (row["precision"] == "exact" ? 2e-6 : 1e-2));
            QVERIFY(row["median_ms"].is_number());
        }
        QCOMPARE(results.size(), 16U);
        QCOMPARE(distinct.size(), 16U);
    }

    void printsATableForANamedProvider() {
        const CommandResult result = run({"bench", "--formats", "F16", "--shapes", "5x33", "--rows", "2", "--provider",
                                          "scalar,Reference", "--time", "1"});
        QCOMPARE(result.status, kExitAgrees);
        QVERIFY(result.prints("scalar/F16/dense") && result.prints("reference") && result.prints("agrees"));
    }

    void refusesWhatCannotRun() {
        QVERIFY(run({"bench", "--shapes", "64x100"}).refusesWith("whole blocks of 32"));
        QVERIFY(run({"bench", "--shapes", "4096"}).refusesWith("OUTxIN"));
        QVERIFY(run({"bench", "--formats", "Q9"}).refusesWith("Q9"));
        QVERIFY(run({"bench", "--rows", "0"}).refusesWith("--rows"));
        QVERIFY(run({"bench", "--provider", "gpu"}).refusesWith("scalar"));
        QVERIFY(run({"bench", "--formats", "F64", "--provider", "scalar"}).refusesWith("F64 kernel"));
    }
};

QUANTLENS_TEST(BenchCommandTest)

}  // namespace quantlens::test

#include "bench_test.moc"
