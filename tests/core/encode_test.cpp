#include "core/format/encode.h"

#include <QTest>

#include <cfloat>
#include <cmath>
#include <map>

#include "core/format/fields.h"
#include "tests/core/format_rows.h"
#include "tests/support/error_of.h"
#include "tests/support/guarded_buffer.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class EncodeTest : public QObject {
    Q_OBJECT

    static void addEncoderRows() {
        addFormatRows([](const Format& format) { return format.isPacked() && canEncode(format); });
    }

    static std::vector<float> roundTrip(const Format& format, const std::vector<float>& values) {
        return encodedWeight(format, values, {1, std::ssize(values)}).decode();
    }

    static double roundTripError(const Format& format, const std::vector<float>& values) {
        const std::vector<float> decoded = roundTrip(format, values);
        double error = 0;
        double size = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            error += std::pow(static_cast<double>(decoded[i]) - values[i], 2);
            size += std::pow(static_cast<double>(values[i]), 2);
        }
        return std::sqrt(error / size);
    }

    static std::vector<float> scaled(std::vector<float> values, float factor) {
        std::ranges::for_each(values, [&](float& value) { value *= factor; });
        return values;
    }

private slots:
    void errorIsWithinFivePercentOfGgmls_data() { addEncoderRows(); }
    void errorIsWithinFivePercentOfGgmls() {
        // The relative RMS error of ggml 0.21's ggml_quantize_chunk on standard Gaussian weights.
        const std::map<std::string_view, double> ggmlErrors{
            {"Q4_0", 0.08614},  {"Q4_1", 0.07831}, {"Q5_0", 0.04282},   {"Q5_1", 0.03786},   {"Q8_0", 0.005365},
            {"Q1_0", 0.6012},   {"Q2_0", 0.7195},  {"Q2_K", 0.2970},    {"Q3_K", 0.1511},    {"Q4_K", 0.07152},
            {"Q5_K", 0.03616},  {"Q6_K", 0.01777}, {"IQ4_NL", 0.07623}, {"IQ4_XS", 0.07681}, {"MXFP4", 0.1154},
            {"NVFP4", 0.09533}, {"TQ1_0", 0.8104}, {"TQ2_0", 0.8104}};
        const auto known = ggmlErrors.find(formatOfRow().name);
        if (known == ggmlErrors.end()) {
            QSKIP("ggml's error is not recorded for this format");
        }
        QCOMPARE_LE(roundTripError(formatOfRow(), gaussianValues(1 << 15)), 1.05 * known->second);
    }

    void zerosStayZero_data() { addFormatRows(canEncode); }
    void zerosStayZero() {
        const std::vector<float> zeros(768);
        QCOMPARE(roundTrip(formatOfRow(), zeros), zeros);
    }

    void noSizeOfWeightComesBackWorseThanZeros_data() { addEncoderRows(); }
    void noSizeOfWeightComesBackWorseThanZeros() {
        for (const float size : {1e-42F, 1e-30F, 1e-9F, 1e-7F, 1e-5F, 1e3F, 1e7F, 1e20F, 5e37F}) {
            const double error = roundTripError(formatOfRow(), scaled(gaussianValues(768), size));
            QVERIFY2(error <= 1, qPrintable(QString("%1 at size %2").arg(error).arg(size)));
        }
        for (const float constant : {FLT_MAX, -FLT_MAX, FLT_TRUE_MIN}) {
            QCOMPARE_LE(roundTripError(formatOfRow(), std::vector(768, constant)), 1.0);
        }
        QCOMPARE_LE(roundTripError(formatOfRow(), std::vector(768, -0.375F)), 0.01);
    }

    void ternaryWeightsSurviveTernaryFormats() {
        std::vector<float> values = gaussianValues(768);
        std::ranges::for_each(values, [](float& value) { value = 0.25F * std::round(std::clamp(value, -1.0F, 1.0F)); });
        for (const char* name : {"TQ1_0", "TQ2_0", "Q2_0"}) {
            QCOMPARE(roundTrip(formatNamed(name), values), values);
        }
    }

    void codesThatGgmlNeverWritesAreAvoided() {
        for (const auto& [name, unused] : {std::pair{"Q8_0", 0x80U}, {"TQ2_0", 3U}}) {
            const Format& format = formatNamed(name);
            const std::vector<std::byte> bytes = bytesOf(encodedWeight(format, gaussianValues(8192), {1, 8192}));
            for (int element = 0; element < 8192; ++element) {
                const std::byte* block = &bytes[format.bytesFor(element)];
                QCOMPARE_NE(readItem(format.field(Role::Code), element % format.blockSize, block), unused);
            }
        }
    }

    void everyByteIsWrittenAndNoOther_data() { addFormatRows(canEncode); }
    void everyByteIsWrittenAndNoOther() {
        const std::vector<float> values = gaussianValues(768);
        const GuardedBuffer blocks(formatOfRow().bytesFor(768));
        std::ranges::fill(blocks.bytes(), std::byte{0xFF});
        encodeBlocks(formatOfRow(), values, blocks.bytes().data());
        QVERIFY(std::ranges::equal(blocks.bytes(), bytesOf(encodedWeight(formatOfRow(), values, {1, 768}))));
    }

    void denseFloatsRound() {
        const std::vector<float> values{1.0F + 0x1p-9F, -70000.0F, INFINITY};
        QCOMPARE(roundTrip(formatNamed("F64"), values), values);
        QCOMPARE(roundTrip(formatNamed("F32"), values), values);
        QCOMPARE(roundTrip(formatNamed("F16"), values), (std::vector{values[0], -INFINITY, INFINITY}));
        QCOMPARE(roundTrip(formatNamed("BF16"), values), (std::vector{1.0F, -70144.0F, INFINITY}));
    }

    void whatCannotBeEncodedIsRefused() {
        std::vector<float> values = gaussianValues(768);
        VERIFY_ERROR(roundTrip(formatNamed("IQ2_XS"), values), "codebook");
        VERIFY_ERROR(roundTrip(formatNamed("I32"), values), "integer");
        for (const float bad : {NAN, -INFINITY}) {
            values[700] = bad;
            VERIFY_ERROR(roundTrip(formatNamed("Q4_K"), values), "NaN or infinity");
        }
    }
};

QUANTLENS_TEST(EncodeTest)

}  // namespace quantlens::test

#include "encode_test.moc"
