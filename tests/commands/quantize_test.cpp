#include <QTest>

#include <limits>

#include "core/format/table.h"
#include "core/io/model.h"
#include "tests/commands/run_command.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class QuantizeCommandTest : public QObject {
    Q_OBJECT

    TestFolder folder_;
    const std::string output_ = folder_ / "out.gguf";
    const TensorView dense_ = randomActivation({5, 96});

private slots:
    void quantizesMatricesAndCopiesTheRest() {
        GgufBuilder builder;
        builder.key("general.architecture", 8, builder.string("llama")).tensor("w", dense_);
        builder.tensor("norm", randomActivation({96})).tensor("odd", randomActivation({5, 40}));
        const std::string file = folder_.write("m", builder.tensor("blk.0.ffn_gate_inp.weight", dense_).build());
        QCOMPARE(run({"quantize", file, "--format", "q4_0", "-o", output_}).status, kExitAgrees);
        const Model saved = Model::open(output_);
        QCOMPARE(storedBytes(saved.view("w")),
                 storedBytes(encodedWeight(formatNamed("Q4_0"), dense_.floats(), {5, 96})));
        for (const char* name : {"norm", "odd", "blk.0.ffn_gate_inp.weight"}) {
            QCOMPARE(storedBytes(saved.view(name)), storedBytes(Model::open(file).view(name)));
        }
        QCOMPARE(saved.metadata()[0].text, "llama");
    }

    void dropsNothingUnasked() {
        const std::string file =
            folder_.write("m", GgufBuilder().tensor("odd", {1}, 99, "x").tensor("w", dense_).build());
        QVERIFY(run({"quantize", file, "--format", "Q8_0", "-o", output_}).refusesWith("--skip-unsupported"));
        QCOMPARE(run({"quantize", file, "--format", "Q8_0", "-o", output_, "--skip-unsupported"}).status, kExitAgrees);
        QVERIFY(run({"quantize", file, "w", "--format", "Q8_0", "-o", output_, "--json"}).json()["tensors"].size() ==
                1);
    }

    void aFailureKeepsTheEarlierOutput() {
        const std::vector<float> values(96, std::numeric_limits<float>::quiet_NaN());
        const std::string file =
            folder_.write("m", GgufBuilder().tensor("bad", TensorView::borrow(values, {1, 96})).build());
        folder_.write("out.gguf", "earlier");
        QVERIFY(run({"quantize", file, "--format", "Q8_0", "-o", output_}).refusesWith("'bad'"));
        QVERIFY(run({"quantize", file, "--format", "Q4_K", "-o", output_}).refusesWith("multiple"));
        QCOMPARE(contentsOfFile(output_), "earlier");
        QCOMPARE(folder_.names().size(), 2);
    }
};

QUANTLENS_TEST(QuantizeCommandTest)

}  // namespace quantlens::test

#include "quantize_test.moc"
