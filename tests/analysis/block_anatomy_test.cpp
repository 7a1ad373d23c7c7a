#include "core/analysis/block_anatomy.h"

#include <QTest>

#include <cmath>

#include "core/analysis/block_measures.h"
#include "core/format/decode.h"
#include "core/format/table.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {
namespace {

/// Works out a formula's numbers as a reader would, with the usual precedence.
class FormulaReader {
public:
    explicit FormulaReader(const std::string& numbers) : rest_(QString::fromStdString(numbers).remove(' ')) {}

    double sum() {
        double value = product();
        for (bool plus = false; (plus = take(u'+')) || take(u'−');) {
            value += plus ? product() : -product();
        }
        return value;
    }

private:
    double product() {
        double value = factor();
        while (take(u'·')) {
            value *= factor();
        }
        return value;
    }
    double factor() {
        if (take(u'−')) {
            return -factor();
        }
        if (take(u'(')) {
            const double value = sum();
            take(u')');
            return value;
        }
        std::size_t length = 0;
        const double value = std::stod(rest_.toStdString(), &length);
        rest_.remove(0, static_cast<qsizetype>(length));
        return value;
    }
    bool take(QChar sign) {
        const bool there = rest_.startsWith(sign);
        rest_.remove(0, there ? 1 : 0);
        return there;
    }

    QString rest_;
};

BlockAnatomy randomAnatomy(const Format& format) {
    return {randomWeight(format, {2, 3L * format.blockSize}).storage(), {1, 2}};
}

BlockAnatomy anatomyOfBytes(std::span<const std::byte> bytes, const Format& format) {
    return {TensorView(Bytes::borrow(bytes), format, {1, format.blockSize}).storage(), {}};
}

}  // namespace

class BlockAnatomyTest : public QObject {
    Q_OBJECT

private slots:
    void everyFormulaGivesItsWeight() {
        for (const Format* format : allFormats()) {
            const BlockAnatomy anatomy = randomAnatomy(*format);
            const float largest =
                std::abs(std::ranges::max(anatomy.weights(), {}, [](float w) { return std::abs(w); }));
            for (int element = 0; element < format->blockSize; ++element) {
                const std::string numbers = anatomy.formula(element).numbers;
                QVERIFY2(std::abs(FormulaReader(numbers).sum() - anatomy.weights()[element]) <= 5e-5 * largest,
                         (std::string(format->name) + ": " + numbers).c_str());
            }
        }
    }

    void aWeightDependsOnItsLitBitsAlone() {
        for (const Format* format : allFormats()) {
            const BlockAnatomy anatomy = randomAnatomy(*format);
            std::vector<float> changed(format->blockSize);
            for (int bit = 0; bit < 8 * format->blockBytes; ++bit) {
                std::vector<std::byte> bytes(anatomy.bytes().begin(), anatomy.bytes().end());
                bytes[bit / 8] ^= std::byte{1} << (bit % 8);
                decodeBlocks(*format, bytes.data(), changed);
                for (int element = 0; element < format->blockSize; ++element) {
                    if (changed[element] != anatomy.weights()[element] && !anatomy.bitsOfWeight(element)[bit]) {
                        QFAIL(qPrintable(QString("%1, bit %2").arg(std::string(format->name).c_str()).arg(bit)));
                    }
                }
            }
        }
    }

    void noMoreBitsAreLitThanMakeTheWeight() {
        // Two f16, two 6-bit numbers and a nibble; and an f16, a nibble, a byte and one sign or all seven.
        QCOMPARE(randomAnatomy(formatNamed("Q4_K")).bitsOfWeight(200).count(), 48U);
        QCOMPARE(randomAnatomy(formatNamed("IQ2_XXS")).bitsOfWeight(3).count(), 29U);
        QCOMPARE(randomAnatomy(formatNamed("IQ2_XXS")).bitsOfWeight(7).count(), 35U);
    }

    void wordsAndCopiesOfAKnownBlock() {
        std::array<std::byte, 22> bytes{std::byte{0x00}, std::byte{0x34}, {}, {}, std::byte{0x02}, {}, {},
                                        std::byte{0xD3}};
        const BlockAnatomy anatomy = anatomyOfBytes(bytes, formatNamed("Q5_0"));
        QCOMPARE(anatomy.formula(17).symbols, "d · (q[17] − 16)");
        QCOMPARE(anatomy.formula(17).numbers, "0.25 · (29 − 16)");
        QCOMPARE(anatomy.describe(anatomy.itemsAt(60).at(0)),
                 "q[17] = 29: qh, byte 4 bit 1 = 1; qs, byte 7 bits 7–4 = 1101");
        QVERIFY(anatomy.toHex().starts_with("00 34 00 00 02 00 00 d3 00"));
        QVERIFY(anatomy.toCArray().find("block[22] = {\n    0x00, 0x34, 0x00,") != std::string::npos);
    }

    void aNanScaleIsTheLargest() {
        const std::array<std::byte, 18> bytes{std::byte{0x00}, std::byte{0xFE}};
        const TensorView weight(Bytes::borrow(bytes), formatNamed("Q4_0"), {1, 32});
        QVERIFY(std::isnan(largestScale(weight.storage(), {})));
        QVERIFY(std::isnan(largestWeight(weight.storage(), {})));
    }
};

QUANTLENS_TEST(BlockAnatomyTest)

}  // namespace quantlens::test

#include "block_anatomy_test.moc"
