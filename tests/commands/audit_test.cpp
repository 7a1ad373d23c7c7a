#include <QTest>

#include "core/format/table.h"
#include "tests/commands/run_command.h"
#include "tests/support/cases.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class AuditCommandTest : public QObject {
    Q_OBJECT

    TestFolder folder_;

private slots:
    void anUnhealthyTensorGivesStatusOne() {
        std::string bytes = storedBytes(randomWeight(formatNamed("Q8_0"), {5, 96}));
        const std::string healthy = folder_.write("healthy", GgufBuilder().tensor("w", {5, 96}, 8, bytes).build());
        QCOMPARE(run({"audit", healthy}).status, kExitAgrees);
        bytes.replace(34 * 7, 2, "\xFF\xFF");
        const std::string file = folder_.write("m", GgufBuilder().tensor("w", {5, 96}, 8, bytes).build());
        const CommandResult result = run({"audit", file, "--json", "--csv", folder_ / "audit.csv"});
        QCOMPARE(result.status, kExitFinding);
        const nlohmann::json block = result.json()["tensors"][0]["bad_blocks"][0];
        QVERIFY(block["row"] == 2 && block["block"] == 1);
        QVERIFY(contentsOfFile(folder_ / "audit.csv").find(",unhealthy,") != std::string::npos);
        QVERIFY(run({"audit", file}).prints("at (2, 1)"));
        QVERIFY(run({"audit", healthy, "--packs", "none"}).prints("the reference ran: "));
    }

    void publishedFilesPass() {
        SKIP_WITHOUT_CASES();
        for (const char* file :
             {"real/llama-2-tiny-random.gguf", "real/ggml-vocab-llama-spm.gguf", "formats/formats.gguf",
              "files/split-00002-of-00003.gguf", "files/big-endian.gguf", "files/alignment.gguf"}) {
            QVERIFY2(run({"audit", casePath(file)}).status == kExitAgrees, file);
        }
    }
};

QUANTLENS_TEST(AuditCommandTest)

}  // namespace quantlens::test

#include "audit_test.moc"
