#include <QTest>

#include <set>

#include "core/dispatch/matmul.h"
#include "tests/commands/product_files.h"
#include "tests/support/cases.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class CompareCommandTest : public QObject {
    Q_OBJECT

    const ProductFiles files_;
    const TensorView y_ = matmul(files_.x, files_.weight);

    [[nodiscard]] CommandResult compareWith(const std::string& output) const {
        return run({"compare", files_.model, "w", "--input", files_.input, "--output", output});
    }

private slots:
    void everyFaultCaseGivesExactlyItsCauses() {
        SKIP_WITHOUT_CASES();
        const nlohmann::json cases = nlohmann::json::parse(contentsOfFile(casePath("faults/cases.json")));
        QVERIFY(!cases.empty());
        for (const nlohmann::json& entry : cases) {
            const std::string output = entry["output"];
            const CommandResult result =
                run({"compare", casePath("faults/weights.gguf"), entry["tensor"], "--input", casePath("faults/x.npy"),
                     "--output", casePath("faults") / output, "--json"});
            const std::string context = output + ": " + result.output;
            QVERIFY2(result.status == (entry["diverges"] ? kExitFinding : kExitAgrees), context.c_str());
            QVERIFY2(
                result.json()["causes"].get<std::set<std::string>>() == entry["causes"].get<std::set<std::string>>(),
                context.c_str());
        }
    }

    void rawArraysAndHalvesInFortranOrderAgree() {
        const std::string x = files_.folder.write("x.bin", storedBytes(files_.x));
        const std::string y = files_.folder.write("y.bin", storedBytes(y_));
        QVERIFY(run({"compare", files_.model, "--input", x, "--input-shape", "3x768", "--output", y})
                    .prints("agrees within float32"));
        QVERIFY(run({"compare", files_.model, "--input", x, "--output", y}).refusesWith("shape"));
        const std::string halves = storedBytes(encodedWeight(formatNamed("F16"), y_.transpose().decode(), {21, 3}));
        const std::string file = npyFile("{'descr': '<f2', 'fortran_order': True, 'shape': (3, 21), }", halves);
        QCOMPARE(compareWith(files_.folder.write("half.npy", file)).status, kExitAgrees);
    }

    void anOutputFullOfNanIsUnexplained() {
        const CommandResult result =
            compareWith(files_.save("nan.npy", TensorView::copyOf(std::vector<float>(63, NAN), {3, 21})));
        QVERIFY(result.status == kExitFinding && result.prints("every output is NaN") && result.prints("unexplained"));
    }

    void whatDoesNotFitIsRefused() {
        QVERIFY(
            compareWith(files_.save("short.npy", y_.narrow(1, 0, 20))).refusesWith("the output [3, 20] does not fit"));
        QVERIFY(compareWith(files_.folder.write("short.bin", storedBytes(files_.x))).refusesWith("[3, 21]"));
        QVERIFY(run({"compare", files_.model, "--output", files_.input}).refusesWith("--input"));
        QVERIFY(run({"compare", files_.model, "--input", files_.input, "--output", files_.save("y.npy", y_),
                     "--output-shape", "21x3"})
                    .refusesWith("the npy file says [3, 21]"));
    }
};

QUANTLENS_TEST(CompareCommandTest)

}  // namespace quantlens::test

#include "compare_test.moc"
