#include <QTest>

#include "core/dispatch/registry.h"
#include "tests/commands/run_command.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class KernelsCommandTest : public QObject {
    Q_OBJECT

private slots:
    void listsTheWholeRegistry() {
        const nlohmann::json kernels = run({"kernels", "--json"}).json()["kernels"];
        QCOMPARE(kernels.size(), Registry::standard().kernels().size());
        const auto scalar = std::ranges::find_if(
            kernels, [](const auto& kernel) { return kernel["name"] == "scalar/Q4_K/input-block-major"; });
        QVERIFY(scalar != kernels.end());
        const nlohmann::json& kernel = *scalar;
        QVERIFY(kernel["provider"] == "scalar" && kernel["format"] == "Q4_K" && kernel["order"] == "input-block-major");
        QVERIFY(kernel["precision"] == "exact" && kernel["available"] == true);
        QVERIFY(run({"kernels"}).prints("scalar/Q4_K/input-block-major"));
    }
};

QUANTLENS_TEST(KernelsCommandTest)

}  // namespace quantlens::test

#include "kernels_test.moc"
