#include <QTest>

#include "core/format/table.h"
#include "core/io/arrays.h"
#include "core/io/model.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class DenseFilesTest : public QObject {
    Q_OBJECT

    TestFolder folder_;
    const std::vector<float> values_{1, 2, 3, 4, 5, 6};
    const std::string floats_ = storedBytes(TensorView::borrow(values_, {6}));

    Model open(std::string_view contents) { return Model::open(folder_.write("w.any", contents)); }
    std::string shard(std::string_view name) const {
        return safetensorsFile(
            std::string("{\"").append(name) + "\":{\"dtype\":\"F32\",\"shape\":[2,3],\"data_offsets\":[0,24]}}",
            floats_);
    }

private slots:
    void readsSafetensors() {
        const Model model =
            open(safetensorsFile("{\"h\":{\"shape\":[1,2],\"data_offsets\":[1,5],\"dtype\":\"BF16\",\"extra\":[{}]},"
                                 "\"__metadata__\":{\"format\":\"pt\"},"
                                 "\"bytes\":{\"dtype\":\"U8\",\"shape\":[2],\"data_offsets\":[0,2]},"
                                 "\"small\":{\"dtype\":\"F8_E4M3\",\"shape\":[],\"data_offsets\":[0,1]},"
                                 "\"short\":{\"dtype\":\"F32\",\"shape\":[2],\"data_offsets\":[5,9]},"
                                 "\"cut\":{\"dtype\":\"F16\",\"shape\":[2],\"data_offsets\":[9,13]}}  ",
                                 "\x01\x80\x3F\x20\xC0....."));
        QCOMPARE(model.view("h").decode(), std::vector<float>({1.0F, -2.5F}));
        QCOMPARE(model.metadata().at(0).text, "pt");
        VERIFY_ERROR(model.view("small"), "F8_E4M3");
        QCOMPARE(model.view("bytes").decode(), std::vector<float>({1, 128}));
        VERIFY_ERROR(model.view("short"), "wrong size");
        VERIFY_ERROR(model.view("cut"), "truncated");
    }

    void refusesBadSafetensorsHeaders() {
        VERIFY_ERROR(open(shard("w").substr(0, 30)), "truncated");
        VERIFY_ERROR(open(safetensorsFile("{\"w\":1}")), "no valid dtype");
        VERIFY_ERROR(open(safetensorsFile("{\"w\":{\"shape\":[-1]}}")), "no valid shape");
        VERIFY_ERROR(open(safetensorsFile("{\"w\"!")), "at byte 12");
        VERIFY_ERROR(open(safetensorsFile("{\"w\":{\"x\":" + std::string(99, '['))), "nesting");
        VERIFY_ERROR(open(GgufBuilder().number(100000001, 8) + "{}"), "limit is 100,000,000");
    }

    void followsTheIndex() {
        folder_.write("1.safetensors", shard("a"));
        const std::string index =
            "\xEF\xBB\xBF{\r\n\"weight_map\": {\"a\": \"1.safetensors\", \"b\": \"2.safetensors\"}}";
        QCOMPARE(open(index).view("a").decode(), values_);
        VERIFY_ERROR(open(index).view("b"), "2.safetensors");
        folder_.write("2.safetensors", "version https://git-lfs.github.com/spec/v1\n");
        VERIFY_ERROR(open(index).view("b"), "Git LFS");
        folder_.write("2.safetensors", shard("c"));
        VERIFY_ERROR(open(index).view("b"), "lacks 1 of the tensors");
        folder_.write("2.safetensors", shard("b"));
        QCOMPARE(open(index).view("b").decode(), values_);
        QCOMPARE(open(index).inputPaths().size(), 3);
        VERIFY_ERROR(open("{\"weight_map\":{\"a\":\"../1.safetensors\"}}").view("a"), "outside its folder");
        VERIFY_ERROR(open("{\"hidden_size\": 768}"), "not a safetensors index");
    }

    void readsNpyOfEveryVersionAndOrder() {
        for (const int version : {1, 2, 3}) {
            const Model model =
                open(npyFile("{\"shape\":(2L, 3L),'fortran_order':False,'descr':'<f4'} \n", floats_, version));
            QCOMPARE(model.view("w").decode(), values_);
        }
        const std::string bigShorts("\0\1\0\2\0\3\0\4\0\5\0\6\0\7\0\10\0\11\0\12\0\13\0\14", 24);
        const Model model = open(npyFile("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2, 3), }", bigShorts));
        QCOMPARE(model.view("w").decode(), std::vector<float>({1, 5, 9, 3, 7, 11, 2, 6, 10, 4, 8, 12}));
        QCOMPARE(model.weight("w[1]").decode(), std::vector<float>({2, 6, 10, 4, 8, 12}));
        QVERIFY(model.view("w").coversStorage());
    }

    void oneMatrixOfAFortranOrderStackIsCopiedAlone() {
        const std::string values = storedBytes(randomActivation({120}));
        const Model model = open(npyFile("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3, 4, 5), }", values));
        const TensorView matrix = model.view("w[4]");
        QCOMPARE(matrix.shape(), Shape({4, 5}));
        QCOMPARE(matrix.decode(), model.view("w").narrow(0, 1, 1).narrow(1, 1, 1).decode());
        QCOMPARE(static_cast<const void*>(matrix.storage().bytes().data()), matrix.storage().bytes().owner().get());
    }

    void refusesBadNpy() {
        VERIFY_ERROR(open(npyFile("{'descr':'<c8','fortran_order':False,'shape':(3,)}", floats_)).view("w"), "<c8");
        VERIFY_ERROR(open(npyFile("{'descr':'<f4','fortran_order':False,'shape':(7,)}", floats_)).view("w"),
                     "truncated");
        VERIFY_ERROR(open(npyFile("{'descr':[('a','<f4')]}")), "structured");
        VERIFY_ERROR(open(npyFile("{'descr':'<f4','shape':(6,)}", floats_)), "malformed");
        VERIFY_ERROR(open(npyFile("{}", {}, 4)), "version 4.0");
    }

    void anArrayIsACopyThatOutlivesItsFile() {
        const auto path = folder_.write("x.bin", floats_);
        VERIFY_ERROR(readArray(path), "give its shape");
        VERIFY_ERROR(readArray(path, Shape{2, 4}), "24 bytes where raw float32 of [2, 4] takes 32");
        const TensorView array = readArray(path, Shape{2, 3});
        folder_.write("x.bin", "");
        QVERIFY(std::ranges::equal(array.floats(), values_));
        QVERIFY(!array.storage().bytes().hasChanged());
    }

    void readsARawDumpInItsOrder() {
        const Format& format = formatNamed("Q5_0");
        const TensorView weight = randomWeight(format, {19, 96});
        for (const auto& [order, name] : kBlockOrders) {
            const auto path = folder_.write("dump.bin", "abc" + storedBytes(weight.prepack(order)) + "tail");
            const TensorView view = Model::fromRawDump(path, {&format, {19, 96}, order, 3}).weight("dump");
            QCOMPARE(view.order(), order);
            QCOMPARE(view.decode(), weight.decode());
            VERIFY_ERROR(Model::fromRawDump(path, {&format, {20, 96}}), "takes 1,320");
            VERIFY_ERROR(Model::fromRawDump(path, {&format, {19, 90}}), "multiple");
        }
    }

    void callsOtherFilesWhatTheyAre() {
        VERIFY_ERROR(open(""), "is empty");
        VERIFY_ERROR(open("\xEF\xBB\xBF\r\n<!doctype HTML>"), "web page");
        VERIFY_ERROR(open("lmgg\x01\x02"), "legacy GGML");
        VERIFY_ERROR(open("PK\x03\x04...."), "zip");
        VERIFY_ERROR(open("Entry not found"), "text file, which starts 'Entry not found'");
        VERIFY_ERROR(open(std::string(4096, '\0')), "zeros");
        VERIFY_ERROR(open(floats_), "raw dump");
        VERIFY_ERROR(Model::open(folder_ / "absent"), "No such file");
        VERIFY_ERROR(Model::open(folder_ / "."), "directory");
    }

    void parsesShapesAsPeopleWriteThem() {
        for (const char* text : {"32x768", "32X768", " 32, 768", "[32, 768]", "(32, 768,)", "32 × 768"}) {
            QCOMPARE(parseShape(text), Shape({32, 768}));
        }
        VERIFY_ERROR(parseShape(" "), "give a shape");
        for (const char* text : {"32x", "32x-1", "3.5", "32 768", "0x768"}) {
            VERIFY_ERROR(parseShape(text), "whole number");
        }
    }
};

QUANTLENS_TEST(DenseFilesTest)

}  // namespace quantlens::test

#include "dense_files_test.moc"
