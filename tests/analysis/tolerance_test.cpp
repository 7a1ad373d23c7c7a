#include <QTest>

#include <numeric>

#include "core/analysis/activation.h"
#include "core/analysis/run.h"
#include "core/format/decode.h"
#include "core/format/table.h"
#include "tests/analysis/rounded_products.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class ToleranceTest : public QObject {
    Q_OBJECT

    static constexpr int kHostileKinds = 12;

    /// Rows take turns among the activations whose rounding errors are least like independent uniform ones.
    static TensorView hostileActivation(std::int64_t rows, std::int64_t in) {
        std::vector<float> values(rows * in);
        fillGaussian(values, 7);
        Xorshift random(11);
        for (std::int64_t row = 0; row < rows; ++row) {
            const float level = 0.05F + 3 * random.unit();
            const float other = random.unit();
            for (std::int64_t i = 0; i < in; ++i) {
                float& x = values[row * in + i];
                const std::array<float, kHostileKinds> kinds{x,
                                                             x / (0.002F + random.unit()),
                                                             x * x * x,
                                                             level,
                                                             i % 97 == row % 97 ? 300 * level : level,
                                                             i % 8 == 0 ? level * other : level,
                                                             static_cast<float>(i % 13) / 16,
                                                             i % 32 == 0 ? level : level / 2,
                                                             std::max(x, 0.0F),
                                                             random.unit() < 0.03F ? x : 0,
                                                             level + x / 100,
                                                             x / 5000};
                x = kinds[row % kHostileKinds];
            }
        }
        return TensorView::copyOf(values, {rows, in});
    }

    /// Rows take turns among centred, heavy-tailed, one-sided and constant weights.
    static TensorView hostileWeight(const Format& format, const Shape& shape) {
        std::vector<float> values(shape.elementCount());
        fillGaussian(values, 3);
        for (std::int64_t i = 0; i < std::ssize(values); ++i) {
            const float w = values[i];
            const std::int64_t row = i / shape.columns();
            values[i] = 0.02F * std::array{w, w * w * w, w + 3, 0.37F * static_cast<float>(row)}[row % 4];
        }
        return encodedWeight(format, values, shape);
    }

    static QString alarmIn(const GroundTruth& truth, const Verdict& verdict, std::string_view what) {
        return verdict.agrees() ? QString()
                                : QString("%1 on %2: %3, worst %4 at (%5, %6); ")
                                      .arg(what.data(), truth.weight.format().name.data(), verdict.summary().c_str())
                                      .arg(verdict.worstRatio)
                                      .arg(verdict.worst.row)
                                      .arg(verdict.worst.column);
    }

    static QString alarmsOfRounding(const GroundTruth& truth) {
        const auto alarm = [&](const std::vector<float>& y, Arithmetic arithmetic, std::string_view what) {
            return alarmIn(truth, judge(truth, y, arithmetic), what) + alarmIn(truth, judgeForeign(truth, y), what);
        };
        return alarm(exactProduct(truth.x, truth.weight), Arithmetic::Float32, "exact") +
               alarm(exactProduct(throughInt8(truth.x, 32), truth.weight), Arithmetic::Int8, "int8 per 32") +
               alarm(exactProduct(throughInt8(truth.x, 256), truth.weight), Arithmetic::Int8, "int8 per 256") +
               alarm(exactProduct(mappedValues(truth.x, throughHalf), truth.weight), Arithmetic::Bf16, "f16") +
               alarm(bf16Product(truth.x, truth.weight), Arithmetic::Bf16, "bf16") +
               alarmIn(truth, runMatmul(truth, {.precision = Precision::Fast}).verdict, "fast");
    }

    /// `cell(x, o)` for each activation row and output.
    template <class CellFunction>
    static std::vector<float> cellByCell(const GroundTruth& truth, const CellFunction& cell) {
        const std::vector<float> x = truth.x.decode();
        std::vector<float> y(truth.cellCount());
        for (std::int64_t i = 0; i < truth.cellCount(); ++i) {
            y[i] = cell(&x[truth.cellAt(i).row * truth.x.columns()], truth.cellAt(i).column);
        }
        return y;
    }

private slots:
    void noFalseAlarmInTenMillionCells() {
        const GroundTruth truth =
            computeGroundTruth(hostileActivation(1224, 768), hostileWeight(formatNamed("Q8_0"), {8192, 768}));
        QCOMPARE_GE(truth.cellCount(), 10'000'000);
        QCOMPARE(alarmsOfRounding(truth), QString());
    }

    void noFalseAlarmInLongRowsOfAnyFormat() {
        const TensorView x = hostileActivation(4 * kHostileKinds, 14336);
        for (const char* name :
             {"Q4_0", "Q5_1", "Q8_0", "Q2_K", "Q4_K", "Q6_K", "IQ4_XS", "MXFP4", "TQ2_0", "F16", "BF16"}) {
            const GroundTruth truth = computeGroundTruth(x, hostileWeight(formatNamed(name), {20, 14336}));
            QCOMPARE(alarmsOfRounding(truth), QString());
            for (const RunSettings& settings : settingsForAllKernels(truth.weight)) {
                const Run run = runMatmul(truth, settings);
                QCOMPARE(alarmIn(truth, run.verdict, run.name), QString());
            }
        }
    }

    void oneFloatAccumulatorIsWithinFloat32() {
        const GroundTruth truth = computeGroundTruth(hostileActivation(4 * kHostileKinds, 4096),
                                                     hostileWeight(formatNamed("Q8_0"), {64, 4096}));
        const std::vector<float> w = truth.weight.decode();
        const std::vector<float> y = cellByCell(
            truth, [&](const float* x, std::int64_t o) { return std::inner_product(x, x + 4096, &w[o * 4096], 0.0F); });
        QCOMPARE(alarmIn(truth, judge(truth, y, Arithmetic::Float32), "sequential"), QString());
    }

    void minimumsMayBeSummedApartAndThroughHalves() {
        const Format& format = formatNamed("Q5_1");
        const GroundTruth truth =
            computeGroundTruth(hostileActivation(4 * kHostileKinds, 2048), hostileWeight(format, {32, 2048}));
        const auto product = [&](const GroundTruth& operands, float (*storedSum)(float)) {
            return cellByCell(operands, [&](const float* x, std::int64_t o) {
                float codes = 0;
                float minimums = 0;
                for (std::int64_t b = 0; b < 64; ++b, x += 32) {
                    UnpackedBlock block;
                    unpackBlock(format, truth.weight.storage().bytes().data() + (o * 64 + b) * format.blockBytes,
                                block);
                    codes += block.scales[0] * std::inner_product(x, x + 32, block.levels.data(), 0.0F);
                    minimums += block.minimum * storedSum(std::accumulate(x, x + 32, 0.0F));
                }
                return codes + minimums;
            });
        };
        QCOMPARE(
            alarmIn(truth, judge(truth, product(truth, [](float sum) { return sum; }), Arithmetic::Float32), "apart"),
            QString());
        GroundTruth rounded = truth;
        rounded.x = throughInt8(truth.x, 32);
        QCOMPARE(alarmIn(truth, judge(truth, product(rounded, throughHalf), Arithmetic::Int8), "f16 sums"), QString());
    }

    void oneWrongBlockIn128FlagsMostCells() {
        const Shape shape{64, 4096};
        std::vector<float> values = gaussianValues(shape.elementCount());
        const Format& format = formatNamed("Q4_0");
        const GroundTruth truth =
            computeGroundTruth(randomActivation({64, 4096}), encodedWeight(format, values, shape));
        for (std::int64_t row = 0; row < shape.rows(); ++row) {
            std::copy_n(&values[row * 4096], 32, &values[row * 4096 + 640]);
        }
        const TensorView wrong = encodedWeight(format, values, shape);
        const auto flagged = [&](const std::vector<float>& y, Arithmetic arithmetic) {
            return 100 * judge(truth, y, arithmetic).diverged / truth.cellCount();
        };
        QCOMPARE_GE(flagged(exactProduct(truth.x, wrong), Arithmetic::Float32), 99);
        QCOMPARE_GE(flagged(bf16Product(truth.x, wrong), Arithmetic::Bf16), 70);
        QCOMPARE_GE(flagged(exactProduct(throughInt8(truth.x, 256), wrong), Arithmetic::Int8), 65);
    }

    void aForeignOutputGetsTheTightestArithmetic() {
        const GroundTruth truth =
            computeGroundTruth(randomActivation({4, 768}), randomWeight(formatNamed("Q5_0"), {48, 768}));
        QCOMPARE(judgeForeign(truth, exactProduct(truth.x, truth.weight)).arithmetic, Arithmetic::Float32);
        QCOMPARE(judgeForeign(truth, bf16Product(truth.x, truth.weight)).arithmetic, Arithmetic::Bf16);
        QCOMPARE(judgeForeign(truth, exactProduct(throughInt8(truth.x, 32), truth.weight)).arithmetic,
                 Arithmetic::Int8);
        QCOMPARE(judgeForeign(truth, exactProduct(throughInt8(truth.x, 256), truth.weight)).arithmetic,
                 Arithmetic::Int8);
    }

    void roundingIsNoExcuseForAnOtherwiseExactOutput() {
        const GroundTruth truth =
            computeGroundTruth(randomActivation({4, 768}), randomWeight(formatNamed("Q5_0"), {48, 768}));
        std::vector<float> y = exactProduct(truth.x, truth.weight);
        y[100] += truth.tolerances(Arithmetic::Int8)[100] / 10;
        QVERIFY(judge(truth, y, Arithmetic::Int8).agrees());
        QCOMPARE(judgeForeign(truth, y).diverged, 1);
    }

    void aTinyActivationDoesNotExcuseZeros() {
        const TensorView x = mappedValues(randomActivation({4, 768}), [](float value) { return value * 1e-7F; });
        const GroundTruth truth = computeGroundTruth(x, randomWeight(formatNamed("Q8_0"), {48, 768}));
        QCOMPARE_GE(judgeForeign(truth, std::vector<float>(truth.cellCount())).diverged, 170);
    }
};

QUANTLENS_TEST(ToleranceTest)

}  // namespace quantlens::test

#include "tolerance_test.moc"
