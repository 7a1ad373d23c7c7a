#include <QTest>

#include "core/format/table.h"
#include "tests/commands/run_command.h"
#include "tests/support/cases.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class ListCommandTest : public QObject {
    Q_OBJECT

    TestFolder folder_;
    const TensorView weight_ = randomWeight(formatNamed("Q8_0"), {5, 96});

private slots:
    void printsTheKeysOfEachTensor() {
        const std::string file =
            folder_.write("m", GgufBuilder().tensor("w", weight_).tensor("odd", {4}, 99, "x").build());
        const CommandResult result = run({"list", file, "--json"});
        QCOMPARE(result.status, kExitAgrees);
        const nlohmann::json tensor = result.json()["tensors"][0];
        QVERIFY(tensor["name"] == "w" && tensor["format"] == "Q8_0" && tensor["shape"] == nlohmann::json({5, 96}));
        QVERIFY(tensor["offset"] == 128 && tensor["bytes"] == 510);
        QVERIFY(result.json()["tensors"][1]["format"] == "type 99");
    }

    void namesStayText() {
        const std::string file = folder_.write("m", GgufBuilder().tensor("\x1b[2J\n\xFF", weight_).build());
        QVERIFY(run({"list", file}).prints("\\x1b[2J\\n\\xff  Q8_0"));
        QVERIFY(run({"list", file, "--json"}).json()["tensors"][0]["name"] == "\x1b[2J\n\xEF\xBF\xBD");
    }

    void aCutFileIsListedAndFails() {
        const std::string whole = GgufBuilder().tensor("a", weight_).tensor("b", weight_).build();
        const CommandResult result = run({"list", folder_.write("m", whole.substr(0, whole.size() - 9)), "--json"});
        QVERIFY(result.refusesWith("1 of its 2 tensors are whole"));
        QVERIFY(result.json()["tensors"][0]["problem"].is_null());
    }

    void listsPublishedFiles() {
        SKIP_WITHOUT_CASES();
        const CommandResult vocabulary = run({"list", casePath("real/ggml-vocab-llama-spm.gguf"), "--metadata"});
        QCOMPARE(vocabulary.status, kExitAgrees);
        QVERIFY(vocabulary.prints("32,000  [\"<unk>\", \"<s>\"") && vocabulary.prints("0 tensors"));
        QVERIFY(run({"list", casePath("real/llama-2-tiny-random.gguf")}).prints("token_embd.weight"));
    }
};

QUANTLENS_TEST(ListCommandTest)

}  // namespace quantlens::test

#include "list_test.moc"
