#include "core/analysis/diagnosis.h"

#include <QTest>

#include "core/format/encode.h"
#include "core/format/fields.h"
#include "core/format/table.h"
#include "tests/analysis/rounded_products.h"
#include "tests/core/format_rows.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class DiagnosisTest : public QObject {
    Q_OBJECT

    const GroundTruth truth_ =
        computeGroundTruth(randomActivation({5, 96}), randomWeight(formatNamed("Q4_0"), {50, 96}));
    const std::vector<float> right_ = exactProduct(truth_.x, truth_.weight);

    /// Every third row has subnormal scales, and the others the smallest normal ones, so that a fault in the
    /// former stands out from rounding wherever their blocks are read.
    static GroundTruth randomProduct(const Format& format, Xorshift& random) {
        const auto upTo = [&](int count) { return static_cast<std::int64_t>(random.next() >> 33U) % count; };
        const std::int64_t blocks = 3 + upTo(3);
        const Shape shape{19 + upTo(30), format.isPacked() ? blocks * format.blockSize : 33 * blocks};
        std::vector<std::byte> bytes = bytesOf(randomWeight(format, shape, random.next()));
        for (std::int64_t slot = 0; format.isPacked() && slot < shape.rows() * blocks; ++slot) {
            for (const Field& field : format.fields) {
                if (field.encoding == Encoding::F16) {
                    const std::uint64_t exponent = slot / blocks % 3 == 1 ? 0 : 0x0400;
                    const bool isWholeMinimum = field.role == Role::Minimum && !format.has(Role::SubMinimum);
                    // A minimum that serves all of a block must not vanish beside its codes.
                    const std::uint64_t mantissa =
                        isWholeMinimum ? 0x380 + upTo(0x80) + 0x8000 * upTo(2) : 0x100 + upTo(0x200);
                    writeItem(field, 0, exponent + mantissa, &bytes[slot * format.blockBytes]);
                }
            }
        }
        const TensorView weight(Bytes::borrow(bytes).as(StorageKind::Heap), format, shape);
        return computeGroundTruth(randomActivation({3 + upTo(4), shape.columns()}, random.next()), weight);
    }

    static TensorView roundedSomehow(const TensorView& x, std::uint64_t choice) {
        return std::array{x, throughInt8(x, 32), throughInt8(x, 256),
                          mappedValues(x, throughBf16)}[(choice >> 40U) % 4];
    }

    static std::vector<FaultSet> singlesAndPairs(const Format& format) {
        std::vector<FaultSet> sets;
        for (const Fault& first : allFaults()) {
            for (const Fault& second : allFaults()) {
                if (!first.appliesTo(format) || !second.appliesTo(format)) {
                    continue;
                }
                if (&first == &second) {
                    sets.push_back({&first});
                } else if (&first < &second && first.combinesWith(second)) {
                    sets.push_back({&first, &second});
                }
            }
        }
        return sets;
    }

    static std::string causesOf(const GroundTruth& truth, const std::vector<float>& y) {
        return idsOf(diagnose(truth, y, {1}).causes);
    }

private slots:
    void injectedFaultsAreNamedExactly_data() { addFormatRows(hasKernels); }
    void injectedFaultsAreNamedExactly() {
        const Format& format = formatOfRow();
        Xorshift random(1000 + format.ggmlType);
        for (const FaultSet& faults : singlesAndPairs(format)) {
            // Every pair for the formats that between them have every fault, and a sample for the rest.
            if (faults.size() == 2 && format.name != "Q5_K" && format.name != "Q6_K" && random.unit() > 0.15F) {
                continue;
            }
            const GroundTruth truth = randomProduct(format, random);
            const std::vector<float> y =
                replayFaults(faults, roundedSomehow(truth.x, random.next()), truth.weight, {1});
            std::string expected = idsOf(faults);
            if (expected == "input-block-major-read-as-canonical,weight-transposed") {
                expected = "relayout-under-transposed-shape";
            }
            QCOMPARE(causesOf(truth, y).c_str(), expected.c_str());
        }
    }

    void correctOutputsAgreeAndCorruptionGetsNoName_data() { addFormatRows(hasKernels); }
    void correctOutputsAgreeAndCorruptionGetsNoName() {
        Xorshift random(2000 + formatOfRow().ggmlType);
        for (const float share : {0.0F, 0.02F, 0.3F, 1.0F}) {
            const GroundTruth truth = randomProduct(formatOfRow(), random);
            std::vector<float> y = exactProduct(roundedSomehow(truth.x, random.next()), truth.weight);
            QVERIFY(diagnose(truth, y, {1}).verdict.agrees());
            for (std::int64_t i = 0; i < truth.cellCount(); ++i) {
                y[i] += i == 7 || random.unit() < share
                            ? (3 + 20 * random.unit()) * truth.tolerances(Arithmetic::Int8)[i]
                            : 0;
            }
            QVERIFY(diagnose(truth, y, {1}).unexplained());
        }
    }

    void rawCodesAreTheStoredOnesOrTheLevels() {
        const std::vector<std::byte> bytes = bytesOf(truth_.weight);
        for (const float zeroPoint : {0.0F, 8.0F}) {
            std::vector<float> codes(50 * 96);
            for (std::size_t i = 0; i < codes.size(); ++i) {
                const int pair = std::to_integer<int>(bytes[i / 32 * 18 + 2 + i % 16]);
                codes[i] = static_cast<float>(i % 32 < 16 ? pair % 16 : pair / 16) - zeroPoint;
            }
            QCOMPARE(causesOf(truth_, exactProduct(truth_.x, TensorView::borrow(codes, {50, 96}))), "raw-codes");
        }
    }

    void aTailIsAnyFillAfterAnyUsualTile() {
        for (const float fill : {0.0F, NAN, -777.0F}) {
            for (const std::int64_t written : {32, 48, 47}) {
                std::vector<float> y = right_;
                for (std::int64_t i = 0; i < truth_.cellCount(); ++i) {
                    y[i] = truth_.cellAt(i).column < written ? y[i] : fill;
                }
                QCOMPARE(causesOf(truth_, y), written == 47 ? "" : "output-tail-unwritten");
            }
        }
        std::vector<float> y = right_;
        std::fill(y.end() - 50, y.end(), 0);
        QVERIFY(QString::fromStdString(diagnose(truth_, y).text()).contains("after 4 of 5 activation rows"));
    }

    void oneRowShowsAPermutationAndNoiseIsNone() {
        const GroundTruth truth =
            computeGroundTruth(randomActivation({96}), randomWeight(formatNamed("Q8_0"), {4096, 96}));
        for (const TensorView& x : {truth.x, throughInt8(truth.x, 32)}) {
            std::vector<float> y = exactProduct(x, truth.weight);
            std::ranges::rotate(y, y.begin() + 1000);
            QCOMPARE(causesOf(truth, y), "outputs-permuted");
        }
        const std::vector<float> noise = gaussianValues(4096, 5);
        for (const float size : {0.5F, 2.0F, 10.0F}) {
            std::vector<float> y = exactProduct(truth.x, truth.weight);
            for (std::size_t i = 0; i < y.size(); ++i) {
                y[i] += size * noise[i] * truth.tolerances(Arithmetic::Int8)[i];
            }
            QVERIFY(diagnose(truth, y).unexplained());
        }
        QVERIFY(diagnose(truth, exactProduct(randomActivation({96}, 2), truth.weight)).unexplained());
    }

    void aWideToleranceNeitherHidesAPermutationNorInventsOne() {
        const TensorView weight = randomWeight(formatNamed("Q8_0"), {700, 256});
        const auto withOutliers = [](float value) { return value > 2.5F ? 20 * value : value; };
        const GroundTruth truth = computeGroundTruth(mappedValues(randomActivation({2, 256}), withOutliers), weight);
        QCOMPARE(causesOf(truth, replayFaults({&faultNamed("outputs-permuted")}, throughInt8(truth.x, 256), weight)),
                 "outputs-permuted");
        for (std::uint64_t seed = 2; seed < 40; ++seed) {
            const GroundTruth oneRow =
                computeGroundTruth(mappedValues(randomActivation({256}, seed), withOutliers), weight, {1});
            QCOMPARE(causesOf(oneRow, exactProduct(oneRow.x, randomWeight(weight.format(), weight.shape(), seed))), "");
        }
    }

    void aFaultBelowTheToleranceOfRoundingIsStillNamed() {
        std::vector<float> values = gaussianValues(50 * 96);
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] *= i % 96 < 32 ? 1e-3F : 0.2F;
        }
        const GroundTruth truth = computeGroundTruth(truth_.x, encodedWeight(formatNamed("Q8_0"), values, {50, 96}));
        const std::vector<float> y = replayFaults({&faultNamed("subnormal-scales-flushed")}, truth.x, truth.weight);
        QVERIFY(judgeForeign(truth, y).agrees());
        QCOMPARE(causesOf(truth, y), "subnormal-scales-flushed");
        QVERIFY(!diagnose(truth, y).verdict.agrees());
    }

    void aSquareGridGivesTheWeightsOwnOrderAndTheAlternative() {
        const TensorView square = truth_.weight.narrow(0, 4, 3);
        const std::vector<float> y = replayFaults({&allFaults()[0]}, truth_.x, square);
        QCOMPARE(causesOf(computeGroundTruth(truth_.x, square), y), "canonical-read-as-input-block-major");
        const Diagnosis other = diagnose(computeGroundTruth(truth_.x, square.prepack(BlockOrder::InputBlockMajor)), y);
        QCOMPARE(idsOf(other.causes), "input-block-major-read-as-canonical");
        QCOMPARE(idsOf(other.alternatives.at(0)), "canonical-read-as-input-block-major");
    }

    void oneCellIsTooLittleEvidence() {
        const GroundTruth truth = computeGroundTruth(truth_.x.narrow(0, 0, 1), truth_.weight.narrow(0, 0, 1));
        for (const float value : gaussianValues(300)) {
            QCOMPARE(causesOf(truth, {5 * value}), "");
        }
    }

    void aMatchOnTooFewCellsIsOnlyASuspect() {
        const GroundTruth truth = computeGroundTruth(truth_.x.narrow(0, 0, 1), truth_.weight.narrow(0, 0, 2));
        const Diagnosis diagnosis =
            diagnose(truth, replayFaults({&faultNamed("last-block-skipped")}, throughInt8(truth.x, 32), truth.weight));
        QVERIFY(diagnosis.unexplained());
        QVERIFY2(QString::fromStdString(diagnosis.text()).contains("Replaying last-block-skipped"),
                 diagnosis.text().c_str());
    }

    void anUnexplainedOutputGetsItsPattern() {
        std::vector<float> y = right_;
        for (std::int64_t i = 0; i < truth_.cellCount(); ++i) {
            y[i] *= truth_.cellAt(i).row >= 3 && truth_.cellAt(i).column % 8 == 5 ? 2 : 1;
        }
        const QString text = QString::fromStdString(diagnose(truth_, y).text());
        for (const char* words :
             {"unexplained", "rows 3–4", "period 8: column mod 8 is 5", "2 times the true values"}) {
            QVERIFY2(text.contains(words), qPrintable(text));
        }
        const Diagnosis allNan = diagnose(truth_, std::vector<float>(y.size(), NAN));
        QVERIFY(allNan.unexplained() && allNan.pattern.back().starts_with("They are all NaN"));
    }

    void anAddedBiasIsPointedOut() {
        const auto mentionsBias = [](const GroundTruth& truth, const TensorView& x) {
            std::vector<float> y = exactProduct(x, truth.weight);
            const std::vector<float> bias = gaussianValues(truth.columns);
            for (std::int64_t i = 0; i < truth.cellCount(); ++i) {
                y[i] += 3 * bias[truth.cellAt(i).column];
            }
            return diagnose(truth, y).text().find("bias") != std::string::npos;
        };
        QVERIFY(mentionsBias(truth_, truth_.x) && mentionsBias(truth_, throughInt8(truth_.x, 32)));
        QVERIFY(!mentionsBias(truth_, randomActivation({5, 96}, 2)));
        // With rows that are all alike, every fault in the weight is the same in each row.
        const TensorView ones = mappedValues(truth_.x, [](float /*value*/) { return 1.0F; });
        QVERIFY(!mentionsBias(computeGroundTruth(ones, truth_.weight), ones));
    }

    void oneRowOfALargeWeightStillShowsPermutedHeadsBesideAnotherFault() {
        const GroundTruth truth =
            computeGroundTruth(randomActivation({4096}), randomWeight(formatNamed("Q4_0"), {4100, 4096}));
        const FaultSet faults{&faultNamed("nibbles-swapped"), &faultNamed("outputs-permuted")};
        QCOMPARE(causesOf(truth, replayFaults(faults, throughInt8(truth.x, 32), truth.weight)), idsOf(faults));
    }

    void everyFaultIsExplainedAndDocumented() {
        const std::string page = contentsOfFile(QUANTLENS_SOURCE_DIR "/docs/verdicts.md");
        for (const Fault& fault : allFaults()) {
            const Explanation words = explain(fault, truth_.weight);
            QVERIFY(!words.did.empty() && !words.should.empty() && !words.hiddenBy.empty());
            QVERIFY2(page.find("| `" + std::string(fault.id) + "` |") != std::string::npos, fault.id.data());
        }
        QVERIFY(QString::fromStdString(explain(allFaults()[0], truth_.weight).should).contains("o·B + b = o·3 + b"));
    }

    void impossibleFaultsAreRefused() {
        const Format& format = formatNamed("Q4_0");
        VERIFY_ERROR(checkFaults({&faultNamed("sub-scales-unsigned")}, format), "only to Q6_K");
        VERIFY_ERROR(checkFaults({&allFaults()[0], &allFaults()[1]}, format), "choose one");
        VERIFY_ERROR(faultNamed("nibbles"), "nibbles-swapped");
    }
};

QUANTLENS_TEST(DiagnosisTest)

}  // namespace quantlens::test

#include "diagnosis_test.moc"
