#include <QTest>

#include "core/format/table.h"
#include "core/io/arrays.h"
#include "tests/commands/run_command.h"
#include "tests/support/cases.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class DecodeCommandTest : public QObject {
    Q_OBJECT

    TestFolder folder_;
    const std::string output_ = folder_ / "out.npy";

private slots:
    void everyFileCaseDecodesOrIsRefused() {
        SKIP_WITHOUT_CASES();
        const TensorView expected = readArray(casePath("files/w.expected.npy"));
        for (const auto& entry : nlohmann::json::parse(contentsOfFile(casePath("files/cases.json")))) {
            const std::string file = entry["file"];
            std::filesystem::remove(output_);
            const CommandResult result = run({"decode", casePath("files") / file, entry["tensor"], "-o", output_});
            const std::string context = file + ": " + result.errors;
            if (entry.contains("refuse_mentioning")) {
                // The file's own name must not be what supplies the word.
                CommandResult unnamed = result;
                if (const std::size_t at = unnamed.errors.find(file); at != std::string::npos) {
                    unnamed.errors.erase(at, file.size());
                }
                const std::vector<std::string> words = entry["refuse_mentioning"];
                QVERIFY2(std::ranges::any_of(words, [&](const auto& word) { return unnamed.refusesWith(word); }),
                         context.c_str());
                QVERIFY(folder_.names().empty());
            } else {
                QVERIFY2(result.status == kExitAgrees, context.c_str());
                QCOMPARE(readArray(output_).shape(), expected.shape());
                QVERIFY2(readArray(output_).decode() == expected.decode(), context.c_str());
            }
        }
    }

    void everyFormatCaseDecodesAsGgmlDoes() {
        SKIP_WITHOUT_CASES();
        const std::string file = casePath("formats/formats.gguf");
        const nlohmann::json listing = run({"list", file, "--json"}).json();
        QVERIFY(listing["tensors"].size() >= 28);
        for (const auto& tensor : listing["tensors"]) {
            const std::string name = tensor["name"];
            QCOMPARE(run({"decode", file, name, "-o", output_}).status, kExitAgrees);
            QVERIFY2(readArray(output_).decode() == readArray(casePath("formats") / (name + ".decoded.npy")).decode(),
                     name.c_str());
        }
    }

    void readsARawDump() {
        const TensorView weight = randomWeight(formatNamed("Q8_0"), {5, 96});
        const std::string dump =
            folder_.write("\xFF.bin", std::string(16, 'x') + storedBytes(weight.prepack(BlockOrder::InputBlockMajor)));
        QCOMPARE(run({"decode", dump, "--raw-format", "q8_0", "--raw-shape", "5x96", "--raw-order", "input-block-major",
                      "--raw-offset", "0x10", "-o", output_})
                     .status,
                 kExitAgrees);
        QCOMPARE(readArray(output_).decode(), weight.decode());
        QVERIFY(run({"decode", dump, "--raw-format", "q8_0", "-o", output_}).refusesWith("needs --raw-shape"));
    }

    void keepsItsInput() {
        const std::string contents = GgufBuilder().tensor("w", randomActivation({2, 3})).build();
        const std::string file = folder_.write("m.gguf", contents);
        QVERIFY(run({"decode", file, "w", "-o", file}).refusesWith("is an input"));
        QCOMPARE(contentsOfFile(file), contents);
    }
};

QUANTLENS_TEST(DecodeCommandTest)

}  // namespace quantlens::test

#include "decode_test.moc"
