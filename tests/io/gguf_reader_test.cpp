#include <QTest>

#include <fstream>

#include "core/format/table.h"
#include "core/io/header_limits.h"
#include "core/io/model.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class GgufReaderTest : public QObject {
    Q_OBJECT

    TestFolder folder_;
    const TensorView weight_ = randomWeight(formatNamed("Q8_0"), {5, 96});

    Model open(const GgufBuilder& builder) { return Model::open(folder_.write("model", builder.build())); }

private slots:
    void turnsTheDimensionsAndMapsTheBytes() {
        const Model model = open(GgufBuilder().tensor("w", weight_));
        QCOMPARE(model.tensors()[0].shape, Shape({5, 96}));
        QCOMPARE(model.tensors()[0].offset, 96);
        QCOMPARE(model.view("w").storage().bytes().kind(), StorageKind::Mapped);
        QCOMPARE(model.view("w").decode(), weight_.decode());
    }

    void takesAnyAlignment() {
        for (const std::size_t alignment : {1, 8, 24, 4096}) {
            GgufBuilder builder{.alignment = alignment};
            builder.key("general.alignment", 4, builder.number(alignment, 4)).tensor("a", weight_).tensor("w", weight_);
            QCOMPARE(open(builder).view("w").decode(), weight_.decode());
        }
        VERIFY_ERROR(open(GgufBuilder().key("general.alignment", 4, std::string(4, '\0'))), "alignment is 0");
        VERIFY_ERROR(open(GgufBuilder().key("general.alignment", 6, "abcd")), "not one integer");
    }

    void swapsTheWordsOfBigEndianBlocks() {
        // The offset and the size of each multi-byte member of ggml's block.
        const std::vector<std::pair<std::string_view, std::vector<std::pair<int, int>>>> layouts{
            {"F64", {{0, 8}}},
            {"BF16", {{0, 2}}},
            {"I32", {{0, 4}}},
            {"MXFP4", {}},
            {"NVFP4", {}},
            {"Q5_1", {{0, 2}, {2, 2}, {4, 4}}},
            {"Q5_K", {{0, 2}, {2, 2}}},
            {"Q6_K", {{208, 2}}},
            {"Q2_K", {{80, 2}, {82, 2}}},
            {"TQ1_0", {{52, 2}}},
            {"IQ4_XS", {{0, 2}, {2, 2}}}};
        for (const auto& [name, words] : layouts) {
            const Format& format = formatNamed(name);
            const TensorView weight = randomWeight(format, {2, 768});
            std::string bytes = storedBytes(weight);
            for (auto block = bytes.begin(); block != bytes.end(); block += format.blockBytes) {
                for (const auto& [first, size] : words) {
                    std::reverse(block + first, block + first + size);
                }
            }
            const Model model = open(GgufBuilder{.bigEndian = true}.tensor("w", {2, 768}, format.ggmlType, bytes));
            QVERIFY2(storedBytes(model.view("w")) == storedBytes(weight), name.data());
        }
        const TensorView codebook = randomWeight(formatNamed("IQ2_XS"), {2, 768});
        VERIFY_ERROR(open(GgufBuilder{.bigEndian = true}.tensor("w", codebook)).view("w"), "big-endian IQ2_XS");
    }

    void showsMetadataInEitherByteOrder() {
        for (const bool bigEndian : {false, true}) {
            GgufBuilder b{.bigEndian = bigEndian};
            const std::string inner = b.number(3, 4) + b.number(2, 8) + b.number(0xFFFE, 2) + b.number(7, 2);
            b.key("i8", 1, "\xFF").key("f32", 6, b.number(0x3FC00000, 4)).key("u64", 10, b.number(~0ULL, 8));
            b.key("nested", 9, b.number(9, 4) + b.number(2, 8).append(inner).append(inner));
            b.key("words", 9, b.number(8, 4) + b.number(3, 8) + b.string("a") + b.string("\xC3(") + b.string("c"));
            const Model model = open(b);
            const std::vector<MetadataEntry> entries = model.metadata();
            QCOMPARE(entries[0].text, "-1");
            QCOMPARE(entries[1].text, "1.5");
            QCOMPARE(entries[2].text, "18446744073709551615");
            QCOMPARE(entries[3].text, "[[-2, 7], [-2, 7]]");
            QCOMPARE(entries[4].type, "array of string");
            QCOMPARE(model.metadataItems(4, 1, 9), std::vector<std::string>({"\xC3(", "c"}));
            QVERIFY(model.tensors().empty() && model.problems().empty());
        }
    }

    void picksOneMatrixOfAStack() {
        const TensorView stack = randomWeight(formatNamed("Q4_0"), {3, 5, 96});
        const Model model = open(GgufBuilder().tensor("w", stack).tensor("w[0]", weight_));
        QCOMPARE(model.weight("w[2]").decode(), stack.narrow(0, 2, 1).decode());
        QVERIFY(model.weight("w[2]").coversStorage());
        QCOMPARE(model.weight("w[0]").decode(), weight_.decode());
        VERIFY_ERROR(model.view("w[3]"), "from 0 to 2");
        VERIFY_ERROR(model.weight("w"), "w[0] to w[2]");
    }

    void readsPastFourGibibytes() {
        constexpr std::int64_t kFar = std::int64_t{5} << 30;
        const auto path = folder_.write("far", GgufBuilder().info("w", {5, 96}, 8, kFar).build());
        std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(96 + kFar) << storedBytes(weight_);
        const TensorView view = Model::open(path).view("w");
        QCOMPARE(view.decode(), weight_.decode());
        QCOMPARE(view.storedAs(StorageKind::File).decode(), weight_.decode());
    }

    void aBadTensorLeavesTheOthersWorking() {
        GgufBuilder builder;
        builder.tensor("odd", {2, 32}, 99, std::string(64, 'x')).tensor("ragged", {2, 33}, 8, "x").tensor("w", weight_);
        const Model model = open(builder.tensor("twin", weight_).tensor("twin", weight_));
        QCOMPARE(model.tensors()[0].bytes, 64);
        VERIFY_ERROR(model.view("odd"), "type 99");
        VERIFY_ERROR(model.view("ragged"), "not a multiple");
        VERIFY_ERROR(model.view("twin"), "duplicate");
        QCOMPARE(model.view("w").decode(), weight_.decode());
    }

    void aFileCutAnywhereIsCalledTruncated() {
        GgufBuilder builder;
        const std::string whole =
            builder.key("k", 8, builder.string("v")).tensor("a", weight_).tensor("w", weight_).build();
        for (std::size_t size = 1; size < whole.size(); size += 13) {
            VERIFY_ERROR(Model::open(folder_.write("cut", whole.substr(0, size))).view("w"), "truncated");
        }
        const Model model = Model::open(folder_.write("cut", whole.substr(0, whole.size() - 1)));
        QCOMPARE(model.view("a").decode(), weight_.decode());
        QCOMPARE(model.problems().size(), 1);
    }

    void opensShardsFromAnyOfThem() {
        const auto first =
            folder_.write("m-00001-of-00003.gguf", GgufBuilder().shard(0, 3).tensor("a", weight_).build());
        const auto last =
            folder_.write("m-00003-of-00003.gguf", GgufBuilder().shard(2, 3).tensor("c", weight_).build());
        QCOMPARE(Model::open(first).view("c").decode(), weight_.decode());
        VERIFY_ERROR(Model::open(last).view("b"), "m-00002-of-00003.gguf");
        folder_.write("m-00002-of-00003.gguf", contentsOfFile(first));
        VERIFY_ERROR(Model::open(last).view("b"), "is not shard 2 of 3");
        folder_.write("m-00002-of-00003.gguf", GgufBuilder().shard(1, 3).tensor("b", weight_).build());
        const Model model = Model::open(last);
        QVERIFY(model.problems().empty());
        QCOMPARE(model.tensors()[1].name, "b");
        VERIFY_ERROR(Model::open(folder_.write("renamed", contentsOfFile(last))).view("a"), "shard 3 of 3");
    }

    void refusesWhatIsPastALimit() {
        const GgufBuilder b;
        VERIFY_ERROR(open({.tensorCount = kMaxTensors + 1}), "limit is 500,000");
        VERIFY_ERROR(open({.keyCount = kMaxMetadataKeys + 1}), "limit is 65,536");
        VERIFY_ERROR(open(GgufBuilder().key(std::string(65536, 'k'), 0, "x")), "limit is 65,535");
        VERIFY_ERROR(open(GgufBuilder().tensor(std::string(kMaxTensorNameBytes + 1, 'w'), weight_)), "name");
        VERIFY_ERROR(open(GgufBuilder().key("k", 8, b.number(1ULL << 40, 8))), "limit");
        VERIFY_ERROR(open(GgufBuilder().key("k", 9, b.number(10, 4) + b.number(1ULL << 61, 8))), "limit");
        VERIFY_ERROR(open(GgufBuilder().info("w", {1}, 0, ~0ULL)), "offset");
        std::string nested = b.number(0, 4) + b.number(0, 8);
        for (int depth = 1; depth < kMaxNesting; ++depth) {
            nested.insert(0, b.number(9, 4) + b.number(1, 8));
        }
        QCOMPARE(open(GgufBuilder().key("k", 9, nested)).metadata()[0].text.size(), 2 * kMaxNesting);
        VERIFY_ERROR(open(GgufBuilder().key("k", 9, b.number(9, 4) + b.number(1, 8) + nested)), "nesting");
    }

    void suggestsNearNames() {
        const Model model = open(GgufBuilder().tensor("blk.0.ffn_up.weight", weight_).tensor("output.weight", weight_));
        VERIFY_ERROR(model.view("blk.0.fn_up.wieght"), "did you mean 'blk.0.ffn_up.weight'?");
        VERIFY_ERROR(model.view("OUTPUT"), "did you mean 'output.weight'?");
    }
};

QUANTLENS_TEST(GgufReaderTest)

}  // namespace quantlens::test

#include "gguf_reader_test.moc"
