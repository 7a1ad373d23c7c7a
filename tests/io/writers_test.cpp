#include <fcntl.h>
#include <unistd.h>

#include <QTest>

#include "core/format/table.h"
#include "core/io/arrays.h"
#include "core/io/gguf_writer.h"
#include "core/io/quantize.h"
#include "core/io/sample_model.h"
#include "core/support/text.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class WritersTest : public QObject {
    Q_OBJECT

private slots:
    void anOutputAppearsWholeOrNotAtAll() {
        const TestFolder folder;
        const auto path = folder.write("out", "old");
        std::filesystem::permissions(path, std::filesystem::perms::owner_all);
        OutputFile(path).write("abandoned");
        QCOMPARE(contentsOfFile(path), "old");
        std::filesystem::create_symlink(path, folder / "link");
        writeFile(folder / "link", "new");
        QCOMPARE(contentsOfFile(path), "new");
        QCOMPARE(std::filesystem::status(path).permissions(), std::filesystem::perms::owner_all);
        QCOMPARE(folder.names(), std::vector<std::string>({"link", "out"}));
        VERIFY_ERROR(writeFile(folder / "absent/out", ""), "No such file");
        VERIFY_ERROR(writeFile(folder / ".", ""), "directory");
    }

    void anUnfinishedOutputHasNoNameForAKillToLeave() {
        const TestFolder folder;
        const int probe = ::open((folder / "").c_str(), O_WRONLY | O_TMPFILE, 0600);
        if (probe < 0) {
            QSKIP("this file system has no unnamed files");
        }
        ::close(probe);
        OutputFile output(folder / "out");
        output.write("half");
        QVERIFY(folder.names().empty());
        output.commit();
        QCOMPARE(folder.names(), std::vector<std::string>{"out"});
    }

    void aFileThatTheShellAppendsToKeepsItsStart() {
        const TestFolder folder;
        const auto log = folder.write("log", "old ");
        const int appended = ::open(log.c_str(), O_WRONLY | O_APPEND);
        const int saved = ::dup(STDERR_FILENO);
        ::dup2(appended, STDERR_FILENO);
        writeFile("/dev/stderr", "new");
        ::dup2(saved, STDERR_FILENO);
        ::close(saved);
        ::close(appended);
        QCOMPARE(contentsOfFile(log), "old new");
    }

    void anInputIsNeverOverwritten() {
        const TestFolder folder;
        const std::array inputs{folder.write("in", GgufBuilder().build())};
        std::filesystem::create_hard_link(inputs[0], folder / "alias");
        VERIFY_ERROR(writeFile(folder / "alias", "", inputs), "is an input");
        const Model model = Model::open(inputs[0]);
        VERIFY_ERROR(writeFile(folder / "alias", ""), "is an input");
    }

    void npyHasNumpysHeaderAndRowMajorValues() {
        const TestFolder folder;
        const TensorView view = randomWeight(formatNamed("Q4_0"), {1100, 1024}).transpose();
        OutputFile output(folder / "w.npy");
        writeNpy(output, view);
        output.commit();
        std::string dictionary = "{'descr': '<f4', 'fortran_order': False, 'shape': (1024, 1100), }";
        dictionary.resize(117, ' ');
        const std::vector<float> values = view.decode();
        QVERIFY(contentsOfFile(folder / "w.npy") ==
                npyFile(dictionary + '\n', storedBytes(TensorView::borrow(values, view.shape()))));
    }

    void ggufKeepsBitsInAnyOrderAndQuantizesOnRequest() {
        const TestFolder folder;
        const TensorView packed = randomWeight(formatNamed("IQ2_XS"), {19, 1024});
        const TensorView dense = randomActivation({2, 5, 96});
        const TensorView part = packed.prepack(BlockOrder::RowInterleaved).narrow(1, 256, 768);
        const std::vector<GgufTensor> tensors{{"packed", packed.prepack(BlockOrder::InputBlockMajor)},
                                              {"part", part},
                                              {"dense", dense, &formatNamed("Q5_1")}};
        OutputFile output(folder / "m.gguf");
        writeGguf(output, tensors);
        output.commit();
        const Model model = Model::open(folder / "m.gguf");
        QCOMPARE(storedBytes(model.view("packed")), storedBytes(packed));
        QCOMPARE(model.view("part").decode(), part.decode());
        QCOMPARE(storedBytes(model.view("dense")),
                 storedBytes(encodedWeight(formatNamed("Q5_1"), dense.floats(), dense.shape())));
    }

    void ggufCarriesOnlyMetadataThatGgmlReads() {
        const TestFolder folder;
        GgufBuilder b{.bigEndian = true};
        b.key("kept", 9, b.number(5, 4) + b.number(1, 8) + b.number(258, 4)).shard(0, 1);
        const Model source =
            Model::open(folder.write("in", b.key("nested", 9, b.number(9, 4) + b.number(0, 8)).build()));
        OutputFile output(folder / "out");
        QCOMPARE(writeGguf(output, {}, &source), std::vector<std::string>{"nested"});
        output.commit();
        const std::vector<MetadataEntry> entries = Model::open(folder / "out").metadata();
        QCOMPARE(entries.size(), 3);
        QCOMPARE(entries[0].text, "[258]");
    }

    void longNamesAreShortenedApart() {
        std::string tail;
        for (int i = 0; i < 40; ++i) {
            tail += "模";
        }
        QVERIFY(ggufName("a" + tail) != ggufName("b" + tail));
        QVERIFY(ggufName(tail + "x").size() < 64);
        QCOMPARE(printable(ggufName(tail + "x")), ggufName(tail + "x"));
        const TestFolder folder;
        OutputFile output(folder / "out");
        const std::vector<GgufTensor> tensors{{tail, randomActivation({2})}};
        VERIFY_ERROR(writeGguf(output, tensors), "ggml cannot read");
    }

    void quantizingSaysWhyItCannot() {
        const TensorView dense = randomActivation({4, 96});
        VERIFY_ERROR(quantize(dense, formatNamed("Q4_K")), "not a multiple");
        VERIFY_ERROR(quantize(dense, formatNamed("IQ1_S")), "no encoder");
        Progress progress;
        progress.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, quantize(dense, formatNamed("Q8_0"), {.progress = &progress}));
    }

    void everyGridOfTheSampleCanShowAnOrderFault() {
        QVERIFY(sampleModel().tensors().size() >= 7);
        for (std::size_t index = 0; index < sampleModel().tensors().size(); ++index) {
            const TensorView view = sampleModel().view({index, 0});
            const BlockGrid grid = view.storage().grid();
            QVERIFY(grid.blocksPerRow >= 3 && grid.rows > 1 && grid.rows != grid.blocksPerRow);
            QCOMPARE(view.storedAs(StorageKind::File).decode(), view.decode());
        }
    }

    void textFromAFileCannotSteerATerminal() {
        QCOMPARE(printable("é\x1b[2J\n\xC3(\xC2\x9B\xED\xA0\x80"), "é\\x1b[2J\\n\\xc3(\\u009b\\xed\\xa0\\x80");
    }
};

QUANTLENS_TEST(WritersTest)

}  // namespace quantlens::test

#include "writers_test.moc"
