#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include "core/analysis/fault.h"
#include "core/analysis/verdict.h"
#include "core/dispatch/matmul.h"
#include "core/io/arrays.h"
#include "core/io/model.h"
#include "tests/core/format_rows.h"
#include "tests/support/cases.h"
#include "tests/support/digests.h"
#include "tests/support/disagreement.h"
#include "tests/support/pinned_file.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class GoldensTest : public QObject {
    Q_OBJECT

    static QJsonObject originAnswers(const char* section) {
        QFile file(casePath("origin/expected.json"));
        file.open(QIODevice::ReadOnly);
        return QJsonDocument::fromJson(file.readAll())[section].toObject();
    }

    static TensorView originArray(const char* stem, const TensorView& weight) {
        return readArray(casePath(QString("origin/%1-%2.npy").arg(stem).arg(weight.columns()).toStdString()));
    }

    static std::string originDigest(const Model& model, const QString& name, BlockOrder order) {
        const TensorView weight =
            model.view(QString(name).replace("dispatch-bridge", "scalar-matmul").toStdString()).prepack(order);
        if (name.startsWith("decode/")) {
            return digestOf(weight.decode());
        }
        if (name.startsWith("transpose/")) {
            return digestOf(weight.transpose().decode());
        }
        const TensorView x = originArray("x", weight);
        return name.startsWith("scalar-matmul/") ? scalarMatmulDigest(x, weight)
                                                 : dispatchedDigest(x.narrow(0, 0, 1), weight);
    }

    /// The first output with an empty registry, and the same under the fault that once made it wrong.
    static std::pair<float, float> rightAndWrong(const TensorView& x, const TensorView& weight) {
        const Registry empty;
        std::vector<float> y(weight.rows());
        Scope scope;
        PrepackCache cache;
        matmulWeightTransposed(x, weight, y, scope, cache, {.registry = &empty});
        return {y[0], replayFaults({&faultNamed("relayout-under-transposed-shape")}, x, weight)[0]};
    }

private slots:
    void generatedInputsGiveThePinnedDigestsInEveryOrder() {
        for (const auto& [order, name] : kBlockOrders) {
            const std::string difference =
                differenceFromPinned("goldens/digests.txt", digestsText(computeDigests(order)));
            QVERIFY2(difference.empty(), difference.c_str());
        }
    }

    void anEmptyRegistryGivesThePublishedNumbers() {
        QCOMPARE(rightAndWrong(rampActivation(96), smallCodeWeight(32, 96)), std::pair(8.25F, -3.0625F));
        QCOMPARE(rightAndWrong(rampActivation(96), smallCodeWeight(64, 96)), std::pair(8.25F, 9.9375F));
        QCOMPARE(rightAndWrong(rampActivation(128), smallCodeWeight(32, 128)), std::pair(12.625F, -3.5F));
    }

    void originFilesAndOurGeneratorGiveTheRecordedDigests() {
        SKIP_WITHOUT_CASES();
        const Model model = Model::open(casePath("origin/weights.gguf"));
        const QJsonObject recorded = originAnswers("digests");
        const Digests generated = computeDigests(BlockOrder::Canonical);
        QCOMPARE_GE(recorded.size(), 30);
        for (const QString& name : recorded.keys()) {
            const std::string expected = recorded[name].toString().toStdString();
            for (const auto& [order, orderName] : kBlockOrders) {
                QVERIFY2(originDigest(model, name, order) == expected, qPrintable(name));
            }
            // SKaiNET publishes no recipe for its ternary weights.
            QVERIFY2(name.contains("/TQ") || generated.at(name.toStdString()) == expected, qPrintable(name));
        }
    }

    void originFilesGiveTheRecordedFirstOutputs() {
        SKIP_WITHOUT_CASES();
        const Model model = Model::open(casePath("origin/weights.gguf"));
        const QJsonObject recorded = originAnswers("first_output");
        QCOMPARE_GE(recorded.size(), 3);
        for (const QString& name : recorded.keys()) {
            const TensorView weight = model.view(name.toStdString());
            const auto [right, wrong] = rightAndWrong(originArray("ramp", weight), weight);
            QCOMPARE(static_cast<double>(right), recorded[name]["right"].toDouble());
            QCOMPARE(static_cast<double>(wrong), recorded[name]["wrong"].toDouble());
        }
    }

    void formatsDecodeAndMultiplyAsGgmlSays_data() { addFormatRows(hasKernels); }
    void formatsDecodeAndMultiplyAsGgmlSays() {
        SKIP_WITHOUT_CASES();
        const std::string name(formatOfRow().name);
        if (!std::filesystem::exists(casePath("formats/" + name + ".decoded.npy"))) {
            QSKIP("the cases do not have this format");
        }
        const TensorView canonical = Model::open(casePath("formats/formats.gguf")).view(name);
        const TensorView x = readArray(casePath("formats/x.npy"));
        // The tolerances are ours, and the values are the recorded ones.
        GroundTruth truth = computeGroundTruth(x, canonical);
        const std::vector<float> recorded = readArray(casePath("formats/" + name + ".truth.npy")).decode();
        QCOMPARE(recorded.size(), truth.values.size());
        std::ranges::copy(recorded, truth.values.begin());
        const std::string decoded = digestOf(readArray(casePath("formats/" + name + ".decoded.npy")).floats());
        for (const auto& [order, orderName] : kBlockOrders) {
            const TensorView weight = canonical.prepack(order);
            QCOMPARE(digestOf(weight.decode()), decoded);
            for (const Registry::Entry& entry : Registry::standard().find(KernelKey::matmul(weight.format(), order))) {
                if (!entry.kernel->available || entry.kernel->external) {
                    continue;
                }
                const std::vector<float> y = matmul(x, weight, {.kernel = entry.kernel, .strict = true}).decode();
                const Verdict verdict = judge(truth, y, entry.kernel->arithmetic);
                // The RMS bound of fast precision is a mean, and these few cells are too small a sample of it.
                const bool isAccurate = entry.kernel->precision() == Precision::Fast ||
                                        verdict.relativeRmsError <= errorBound(Precision::Exact);
                QVERIFY2(verdict.agrees() && isAccurate, entry.kernel->name.c_str());
            }
        }
    }
};

QUANTLENS_TEST(GoldensTest)

}  // namespace quantlens::test

#include "goldens_test.moc"
