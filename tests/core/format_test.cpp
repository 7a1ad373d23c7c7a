#include <QTest>

#include <bit>
#include <cmath>
#include <cstring>

#include "core/format/decode.h"
#include "core/format/fields.h"
#include "core/format/small_floats.h"
#include "tests/core/format_rows.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class FormatTest : public QObject {
    Q_OBJECT

private slots:
    void everyBitBelongsToOneItem_data() { addEveryFormatRow(); }
    void everyBitBelongsToOneItem() {
        const Format& format = formatOfRow();
        std::vector<int> owners(std::size_t{8} * format.blockBytes);
        for (const Field& field : format.fields) {
            for (const Slice& slice : field.slices) {
                for (int item = 0; item < field.count; ++item) {
                    // The digits of a base-3 byte share all of its bits.
                    const bool counts =
                        slice.holds(item) && (field.encoding != Encoding::Base3 || slice.digit(item, 1) == 0);
                    for (int bit = 0; counts && bit < slice.width; ++bit) {
                        ++owners.at(slice.bitOf(item) + bit);
                    }
                }
            }
        }
        QCOMPARE(owners, std::vector<int>(owners.size(), 1));
    }

    void itemsWrittenOneByOneRebuildTheBlock_data() { addEveryFormatRow(); }
    void itemsWrittenOneByOneRebuildTheBlock() {
        const Format& format = formatOfRow();
        const TensorView original = randomWeight(format, {1, format.blockSize});
        std::vector<std::byte> rebuilt(format.blockBytes, std::byte{0xA5});
        for (const Field& field : format.fields) {
            for (int item = 0; item < field.count; ++item) {
                writeItem(field, item, readItem(field, item, original.storage().bytes().data()), rebuilt.data());
            }
        }
        QCOMPARE(TensorView(Bytes::borrow(rebuilt), format, original.shape()).decode(), original.decode());
    }

    void aCopyOfADescriptionDecodesAlike_data() { addEveryFormatRow(); }
    void aCopyOfADescriptionDecodesAlike() {
        const Format copy = formatOfRow();
        const TensorView weight = randomWeight(formatOfRow(), {5, threeBlocksOf(copy)});
        QCOMPARE(TensorView(weight.storage().bytes(), copy, weight.shape()).decode(), weight.decode());
    }

    void aChangedDescriptionDecodesAsItSays() {
        Format doubled = formatNamed("Q4_0");
        doubled.factor = 2;
        const TensorView weight = randomWeight(formatNamed("Q4_0"), {2, 96});
        QVERIFY(weight.get({1, 40}) != 0);
        QCOMPARE(TensorView(weight.storage().bytes(), doubled, weight.shape()).get({1, 40}), 2 * weight.get({1, 40}));
    }

    void theTwoHalvesOfDecodingMakeTheWhole_data() { addPackedFormatRows(); }
    void theTwoHalvesOfDecodingMakeTheWhole() {
        const Format& format = formatOfRow();
        const TensorView block = randomWeight(format, {1, format.blockSize});
        UnpackedBlock unpacked;
        unpackBlock(format, block.storage().bytes().data(), unpacked);
        std::vector<float> weights(format.blockSize);
        expandBlock(format, unpacked, weights.data());
        QCOMPARE(weights, block.decode());
    }

    void theTableFindsFormatsByNameAndId() {
        for (const Format* format : allFormats()) {
            QVERIFY(formatOfGgmlType(format->ggmlType) == format);
        }
        QVERIFY(&formatNamed("q4_k") == &formatNamed("Q4_K"));
        QVERIFY(formatOfGgmlType(-1) == nullptr);
        QVERIFY(formatOfGgmlType(1000) == nullptr);
        VERIFY_ERROR(formatNamed("Q4_Z"), "Q4_K");
    }

    void everyFiniteHalfConvertsExactlyAndTiesGoToEven() {
        for (unsigned half = 0; half < 0x7C00; ++half) {
            const int exponent = static_cast<int>(half >> 10U);
            const auto significand = static_cast<float>((half & 0x3FFU) + (exponent > 0 ? 1024 : 0));
            const float value = std::ldexp(significand, std::max(exponent, 1) - 25);
            const float midpoint = value + std::ldexp(1.0F, std::max(exponent, 1) - 26);
            QVERIFY(halfToFloat(half) == value && halfToFloat(half | 0x8000U) == -value);
            QCOMPARE(floatToHalf(-value), half | 0x8000U);
            QCOMPARE(floatToHalf(midpoint), half + half % 2);
            QCOMPARE(floatToHalf(std::nextafter(midpoint, 0.0F)), half);
        }
    }

    void smallFloatsKeepNanAndInfinity() {
        const auto quietestNan = std::bit_cast<float>(0x7F800001U);
        QVERIFY(std::isnan(halfToFloat(floatToHalf(quietestNan))));
        QVERIFY(std::isnan(bf16ToFloat(floatToBf16(quietestNan))));
        QCOMPARE(halfToFloat(floatToHalf(-1e9F)), -INFINITY);
        QCOMPARE(bf16ToFloat(floatToBf16(INFINITY)), INFINITY);
        QCOMPARE(floatToBf16(std::bit_cast<float>(0x3F808000U)), 0x3F80);
        QCOMPARE(floatToBf16(std::bit_cast<float>(0x3F818000U)), 0x3F82);
    }
};

QUANTLENS_TEST(FormatTest)

}  // namespace quantlens::test

#include "format_test.moc"
