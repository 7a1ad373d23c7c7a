#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QMessageBox>
#include <QProcess>
#include <QTableView>
#include <QTreeView>

#include "core/io/quantize.h"
#include "tests/commands/run_command.h"
#include "tests/support/suites.h"
#include "tests/window/window_driver.h"
#include "tests/window/window_files.h"
#include "widgets/base/file_text.h"
#include "widgets/canvas/cell_canvas.h"

namespace quantlens::test {

class FilesTest : public QObject {
    Q_OBJECT

    static CommandResult runCopiedCommand() {
        std::vector<std::string> words;
        for (const QString& word :
             QProcess::splitCommand(QApplication::clipboard()->text().replace('\'', '"')).mid(1)) {
            words.push_back(word.toStdString());
        }
        words.emplace_back("--json");
        return run(words);
    }

private slots:
    void droppedArraysAreToldApartByTheirShapes() {
        const WindowFiles files;
        WindowDriver user;
        user.drop({files.model});
        user.drop({files.input, files.writeArray("a.npy", files.outputWith({&faultNamed("nibbles-swapped")}))});
        VERIFY_HAS(user.rowOf("Runs", 0), "a.npy");
        VERIFY_HAS(user.textOf("Diagnosis"), "Cause: nibbles-swapped");
        QCOMPARE(user.textOf("Activation"), "x.npy");

        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        QCOMPARE(runCopiedCommand().json()["causes"][0].get<std::string>(), "nibbles-swapped");
    }

    void aDroppedWeightActivationAndOutputAreCompared() {
        const WindowFiles files;
        WindowDriver user;
        const TensorView weight = quantize(WindowFiles::upWeight(), float32Format());
        user.drop({files.writeArray("a.npy", files.outputWith({})), files.input, files.writeArray("z.npy", weight)});
        QCOMPARE(user.workspace.weight()->name, "z");
        QVERIFY(user.run().run.passed());
    }

    void theCompareDialogTakesRawFloatsAndKeepsItsFields() {
        const WindowFiles files;
        WindowDriver user;
        user.open(files.model);
        user.press(Qt::CTRL | Qt::Key_D);
        user.click("Compare");
        VERIFY_HAS(user.textOf("Error"), "Output: choose a file");
        user.typePath("Activation", files.folder.write("x.bin", storedBytes(files.x)));
        user.typePath("Output", files.folder.write("y.bin", storedBytes(files.outputWith({}))));
        QCOMPARE(user.textOf("Output shape"), "3x14");
        user.click("Compare");
        QVERIFY(user.run().run.passed());
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        QCOMPARE(runCopiedCommand().json()["diverged"].get<int>(), 0);

        user.press(Qt::CTRL | Qt::Key_D);
        user.type("Output shape", "2 x 21");
        user.click("Compare");
        VERIFY_HAS(user.textOf("Error"), "[3, 14]");
        QCOMPARE(user.runCount(), 1);
    }

    void anOutputOfNaNIsAFinding() {
        const WindowFiles files;
        WindowDriver user;
        user.open(files.model);
        user.drop({files.input, files.writeArray("y.npy", TensorView::copyOf(std::vector(42, NAN), {3, 14}))});
        VERIFY_HAS(user.textOf("Diagnosis"), "NaN");
        QCOMPARE(user.run().run.verdict.diverged, 42);
    }

    void aRawDumpOpensInItsOwnOrder() {
        const WindowFiles files;
        WindowDriver user;
        const TensorView dumped = WindowFiles::upWeight().prepack(BlockOrder::InputBlockMajor);
        user.chooseFromMenuBar({"File", "Open Raw Dump"});
        user.typePath("File", files.folder.write("dump.bin", std::string(16, 'x') + storedBytes(dumped)));
        user.choose("Format", "Q4_0");
        user.choose("Block order", "input-block-major");
        user.type("Offset", "0x10");
        user.type("Shape", "15x768");
        user.click("Open");
        VERIFY_HAS(user.textOf("Error"), "bytes");
        user.type("Shape", "14x768\r");
        QCOMPARE(user.workspace.weight()->view.decode(), dumped.decode());

        user.click("Run");
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        QCOMPARE(runCopiedCommand().json()["kernel"].get<std::string>(), user.run().run.name);
    }

    void aDenseWeightIsQuantizedAndSavedButNeverOverItsSource() {
        const WindowFiles files;
        WindowDriver user;
        user.open(files.model);
        QVERIFY(!user.shows("Quantize"));
        user.selectTensor("dense");
        user.choose("Quantize", "Q5_K");
        QVERIFY(!user.find<CellCanvas>("Quantization error map").isEmpty());

        user.click("Save as GGUF…");
        user.answerFileDialog(files.folder / "small.gguf");
        const TensorView saved = Model::open(files.folder / "small.gguf").view("<b>dense</b>");
        QCOMPARE(storedBytes(saved), storedBytes(quantize(user.workspace.weight()->original, formatNamed("Q5_K"))));

        user.click("Save as GGUF…");
        user.answerFileDialog(files.model);
        VERIFY_HAS(user.textOf("Error"), "Nothing was written");
        QCOMPARE(contentsOfFile(files.model), WindowFiles::modelBytes(1));
    }

    void aRewrittenFileGivesNoVerdictUntilItIsReloaded() {
        const WindowFiles files;
        WindowDriver user;
        user.open(files.model);
        user.selectTensor("down");
        user.click("Run");
        const std::vector<float> before = user.workspace.weight()->view.decode();

        files.folder.write("model.gguf", WindowFiles::modelBytes(2) + std::string(32, '\0'));
        QTRY_VERIFY(user.shows("Reload"));
        user.click("Run");
        QCOMPARE(user.runCount(), 1);
        VERIFY_HAS(user.textOf("Error"), "changed");

        user.click("Reload");
        QCOMPARE(user.runCount(), 0);
        QCOMPARE(user.workspace.weight()->name, "blk.1.down");
        QVERIFY(user.workspace.weight()->view.decode() != before);
        user.click("Run");
        QVERIFY(user.run().run.passed());
    }

    void aCutFileSaysSoAndKeepsItsWholeTensors() {
        const WindowFiles files;
        WindowDriver user;
        const std::string whole = WindowFiles::modelBytes(1);
        user.open(files.folder.write("cut.gguf", whole.substr(0, whole.size() - 1000)));
        VERIFY_HAS(user.textOf("Warning"), "truncated");
        user.selectTensor("dense");
        VERIFY_HAS(user.textOf("Error"), "truncated");
        user.click("Run");
        QCOMPARE(user.run().weight->name, "blk.0.up");
    }

    void aReportStandsAloneAndNamesNoFolder() {
        const WindowFiles files;
        WindowDriver user;
        user.open(files.model);
        user.selectTensor("dense");
        user.chooseFromButton("Fault", {"first-activation-row-reused"});
        user.click("Run");
        user.press(Qt::CTRL | Qt::Key_E);
        user.answerFileDialog(files.folder / "report");

        const QString html = QString::fromStdString(contentsOfFile(files.folder / "report.html"));
        QVERIFY(html.contains("Cause: first-activation-row-reused"));
        QVERIFY(html.contains("quantlens matmul model.gguf"));
        QVERIFY(html.contains("&lt;b&gt;dense") && !html.contains("<b>dense"));
        QVERIFY(!html.contains(fromPath(files.model.parent_path())));
        QCOMPARE(html.count("src=\"data:image/png"), 4);
        QCOMPARE(html.count("src=") + html.count("href="), 4);
    }

    void theMenuSavesAMapAndAPlotButNeverOverTheModel() {
        const WindowFiles files;
        WindowDriver user;
        user.open(files.folder.write("model.png", WindowFiles::modelBytes(1)));
        user.click("Run");
        user.chooseFromMenuBar({"File", "Save a View", "Divergence map", "Save as PNG"});
        user.answerFileDialog(files.folder / "map");
        QCOMPARE(QImage(fromPath(files.folder / "map.png")).size(), user.find("Divergence map").size());

        user.press(Qt::ALT | Qt::Key_3);
        user.chooseFromMenuBar({"File", "Save a View", "Error histogram", "Save as PDF"});
        user.answerFileDialog(files.folder / "errors");
        QVERIFY(contentsOfFile(files.folder / "errors.pdf").starts_with("%PDF"));

        user.chooseFromMenuBar({"File", "Save a View", "Error histogram", "Save as PNG"});
        user.answerFileDialog(files.folder / "model.png");
        VERIFY_HAS(user.window.findChild<QMessageBox*>()->text(), "never overwritten");
        QCOMPARE(contentsOfFile(files.folder / "model.png"), WindowFiles::modelBytes(1));
    }

    void theCopiedCommandRepeatsARunOnTheSample() {
        WindowDriver user;
        user.choose("Order", "row-interleaved");
        user.chooseFromButton("Fault", {"nibbles-adjacent"});
        user.chooseFromButton("Fault", {"A second fault", "last-block-skipped"});
        user.click("Run");
        user.chooseFromMenuBar({"Edit", "Copy as Command"});
        const nlohmann::json result = runCopiedCommand().json();
        QCOMPARE(result["kernel"].get<std::string>(), user.run().run.name);
        QCOMPARE(result["relative_rms_error"].get<double>(), user.run().run.verdict.relativeRmsError);
    }

    void theCopiedCommandRepeatsAnOutputThatIsInNoFile() {
        const WindowFiles files;
        WindowDriver user;
        Progress progress;
        Operands operands{weightInMemory("made", "w", WindowFiles::upWeight()),
                          {.kind = ActivationKind::Given, .given = files.x}};
        operands.complete(progress);
        user.workspace.addRun(recordOutput(operands, files.outputWith({&faultNamed("nibbles-swapped")}), {}, progress));
        user.chooseFromMenuBar({"Edit", "Copy as Command"});
        QCOMPARE(runCopiedCommand().json()["causes"][0].get<std::string>(), "nibbles-swapped");
    }

    void thousandsOfTensorsAndAWholeVocabularyCanBeBrowsed() {
        constexpr int kTokens = 150'000;
        const TestFolder folder;
        GgufBuilder gguf;
        std::string tokens = gguf.number(8, 4) + gguf.number(kTokens, 8);
        for (int token = 0; token < kTokens; ++token) {
            tokens += gguf.string("t" + std::to_string(token));
        }
        gguf.key("tokenizer.ggml.tokens", 9, tokens);
        const TensorView tiny = randomWeight(formatNamed("Q8_0"), {2, 96});
        for (int tensor = 2999; tensor >= 0; --tensor) {
            gguf.tensor("blk." + std::to_string(tensor / 10) + ".w" + std::to_string(tensor % 10), tiny);
        }
        WindowDriver user;
        user.open(folder.write("many.gguf", gguf.build()));
        QAbstractItemModel& tree = *user.find<QTreeView>("Tensors").model();
        QCOMPARE(tree.rowCount(), 300);
        QCOMPARE(tree.index(10, 0).data().toString(), "blk.10");
        user.selectTensor("BLK.217. w4 2x96");
        QCOMPARE(user.workspace.weight()->name, "blk.217.w4");
        const QAbstractItemModelTester treeRules(&tree);

        user.press(Qt::ALT | Qt::Key_6);
        const QAbstractItemModelTester keyRules(user.find<QTableView>("Metadata").model());
        user.clickRow("Metadata", 0);
        const QAbstractItemModelTester itemRules(user.find<QTableView>("Array items").model());
        QCOMPARE(user.rowOf("Array items", kTokens - 1).remove('"'), "t149999");
    }
};

QUANTLENS_TEST(FilesTest)

}  // namespace quantlens::test

#include "files_test.moc"
