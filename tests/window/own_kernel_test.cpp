#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QStandardPaths>

#include "tests/support/compiled_kernel.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"
#include "tests/window/window_driver.h"
#include "widgets/base/file_text.h"
#include "widgets/grids/block_grids.h"

namespace quantlens::test {

class OwnKernelTest : public QObject {
    Q_OBJECT

    /// Compiles a Q8_0 kernel that first does `prologue`, and reads block (o, b) from `slot`.
    std::filesystem::path build(const QString& slot, const QString& prologue = {}) {
        const QString source = R"(
            #include <math.h>
            #include <stdint.h>
            typedef struct { uint16_t d; int8_t q[32]; } Block;
            static double half(int h) {
                const int e = h >> 10 & 31;
                return (h >> 15 ? -1 : 1) * ldexp((h & 1023) + (e ? 1024 : 0), (e ? e : 1) - 25);
            }
            void kernel(const Block* w, const float* x, float* y, int64_t rows, int64_t N, int64_t in) {
                const int64_t B = in / 32;
                %2;
                for (int64_t m = 0; m < rows; ++m)
                    for (int64_t o = 0; o < N; ++o) {
                        double sum = 0;
                        for (int64_t b = 0; b < B; ++b) {
                            double dot = 0;
                            for (int j = 0; j < 32; ++j) dot += (double)w[%1].q[j] * x[m * in + b * 32 + j];
                            sum += half(w[%1].d) * dot;
                        }
                        y[m * N + o] = sum;
                    }
            })";
        const std::filesystem::path file = folder_.write("mine.c", source.arg(slot, prologue).toStdString());
        return compileKernel(folder_, "libmine.so", file);
    }

    static void load(WindowDriver& user, const std::filesystem::path& library, const QString& symbol = "kernel") {
        const int runsBefore = user.runCount();
        user.drop({library});
        QCOMPARE(user.runCount(), runsBefore);
        user.type("Symbol", symbol);
        user.choose("Format", "Q8_0");
        user.type("Time limit", "1");
        user.click("Load and Check");
    }

    TestFolder folder_;

private slots:
    void initTestCase() {
        if (QStandardPaths::findExecutable("cc").isEmpty()) {
            QSKIP("there is no C compiler");
        }
    }

    void aBugIsNamedShownExportedAndGoneAfterARebuild() {
        WindowDriver user;
        load(user, build("b * N + o"));
        VERIFY_HAS(user.rowOf("Runs", 0), "libmine.so:kernel");
        VERIFY_HAS(user.textOf("Diagnosis"), "Cause: canonical-read-as-input-block-major");
        QCOMPARE(user.window.grids().coloring(), GridColoring::BlockRead);
        QVERIFY(user.run().recovered != nullptr);

        user.click("Export case…");
        user.answerFileDialog(folder_ / "case");
        QCOMPARE(Model::open(folder_ / "case" / "weight.gguf").tensors()[0].typeName, "Q8_0");
        VERIFY_HAS(QApplication::clipboard()->text(), "weight.gguf");

        build("o * B + b");
        QTRY_COMPARE_WITH_TIMEOUT(user.runCount(), 2, 30'000);
        user.window.settle();
        QVERIFY(user.run().run.passed());
        QCOMPARE(user.run().run.source, RunSource::UserKernel);

        VERIFY_HAS(user.textOf("Diagnosis"), "cases agree");
        user.clickRow("Runs", 0);
        QVERIFY(!user.textOf("Diagnosis").contains("cases agree"));

        user.selectTensor("blk.0.attn_q");
        QVERIFY(!user.workspace.settings().userKernel);
        user.selectTensor("blk.0.attn_k");
        QCOMPARE(user.find<QComboBox>("Provider").currentText(), "my kernel");
        user.click("Run all kernels");
        VERIFY_HAS(user.rowOf("Runs", user.runCount() - 1), "libmine.so:kernel | ✓ agrees");
    }

    void whatGoesWrongIsAFindingAndLosesNoRun() {
        WindowDriver user;
        user.click("Run");
        load(user, build("o * B + b"), "kernle");
        VERIFY_HAS(user.textOf("Error"), "kernle");
        load(user, build("o * B + b", "*(volatile int*)0 = 1"));
        VERIFY_HAS(user.rowOf("Runs", 1), "crashed");
        user.chooseFromMenuBar({"Run", "Unload Kernel"});
        load(user, build("o * B + b", "for (;;) {}"));
        VERIFY_HAS(user.rowOf("Runs", 2), "timed-out");
        VERIFY_HAS(user.rowOf("Runs", 0), "agrees");
    }
};

QUANTLENS_TEST(OwnKernelTest)

}  // namespace quantlens::test

#include "own_kernel_test.moc"
