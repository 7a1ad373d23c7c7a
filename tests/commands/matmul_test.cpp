#include "core/dispatch/matmul.h"

#include <QSysInfo>
#include <QTest>

#include "core/analysis/command_line.h"
#include "core/analysis/run.h"
#include "core/format/table.h"
#include "core/io/arrays.h"
#include "tests/commands/product_files.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class MatmulCommandTest : public QObject {
    Q_OBJECT

    const ProductFiles files_;

    [[nodiscard]] CommandResult multiply(std::vector<std::string> options) const {
        options.insert(options.begin(), {"matmul", files_.model, "w"});
        return run(options);
    }
    [[nodiscard]] nlohmann::json report(std::vector<std::string> options) const {
        options.emplace_back("--json");
        return multiply(options).json();
    }

private slots:
    void itSavesTheProductAndNamesTheKernel() {
        const nlohmann::json result = report({"--input", files_.input, "-o", files_.folder / "y.npy"});
        QVERIFY(result["kernel"].get<std::string>().ends_with("/Q4_K/canonical"));
        QVERIFY(result["fallback"].is_null() && result["adapters"].empty() && result["diverged"] == 0);
        QCOMPARE_LT(result["relative_rms_error"].get<double>(), 2e-6);
        QCOMPARE(readArray(files_.folder / "y.npy").decode(), matmul(files_.x, files_.weight).decode());
    }

    void adaptersAreThoseOfTheCallItself() {
        QVERIFY(report({"--order", "input-block-major", "--storage", "mapped"})["adapters"].empty());
        const auto only = [&](const char* kind) {
            return nlohmann::json::array({{{"kind", kind}, {"bytes", files_.weight.touchedBytes()}}});
        };
        QVERIFY(report({"--prepack-weights"})["adapters"] == only("prepack-input_block_major"));
        QVERIFY(report({"--order", "input-block-major", "--storage", "file"})["adapters"] == only("snapshot"));
        QVERIFY(report({"--strided"})["adapters"][0]["kind"] == "gather");
    }

    void aFallbackSaysWhyAndStrictRefusesIt() {
        const nlohmann::json result = report({"--packs", "dense,row-interleaved"});
        QVERIFY(result["provider"] == "reference" && result["diverged"] == 0);
        QVERIFY(result["fallback"].get<std::string>().ends_with("the canonical pack is missing"));
        QVERIFY(multiply({"--packs", "none", "--strict"}).refusesWith("strict mode"));
    }

    void aFaultDivergesAndIsNamedOnTopOfRounding() {
        const CommandResult result =
            multiply({"--precision", "fast", "--fault", "nibbles-swapped,output-transposed", "--json"});
        QCOMPARE(result.status, kExitFinding);
        QVERIFY(result.json()["causes"] == nlohmann::json::array({"nibbles-swapped", "output-transposed"}));
        const CommandResult hidden = multiply({"--vector", "--fault", "output-transposed"});
        QVERIFY(hidden.status == kExitAgrees && hidden.prints("does not show on these operands"));
    }

    void aCopiedCommandRepeatsTheRun() {
        const ActivationSpec activation{.rank = 3, .rows = 2, .batch = 3, .seed = 77, .strided = true};
        const GroundTruth truth = computeGroundTruth(makeActivation(activation, files_.weight.shape()), files_.weight);
        std::vector<RunSettings> all =
            settingsForAllKernels(files_.weight, {.storage = StorageKind::Heap, .threads = 1});
        all.push_back(
            {.packs = {Pack::InputBlockMajor}, .prepackWeights = true, .strict = true, .faults = {&allFaults()[1]}});
        all.push_back({.mode = DispatchMode::PerElement});
        for (const RunSettings& settings : all) {
            const Run expected = runMatmul(truth, settings);
            const std::string saved = files_.folder / "again.npy";
            const CommandResult result =
                runLine(matmulCommandLine({files_.model, "w"}, activation, settings) + " --json -o " + saved);
            QVERIFY2(result.json()["kernel"] == expected.name, result.output.c_str());
            QCOMPARE(readArray(saved).shape(), (Shape{3, 2, 21}));
            QCOMPARE(readArray(saved).decode(), expected.output.decode());
        }
    }

    void aCopiedCommandGivesTheShapeOfARawActivation() {
        const ActivationSpec raw = readActivation(files_.folder.write("raw.npy", storedBytes(files_.x)), Shape{3, 768});
        QCOMPARE(runLine(matmulCommandLine({files_.model, "w"}, raw, {})).status, kExitAgrees);
    }

    void namesIgnoreCase() {
        QVERIFY(report({"--kernel", "scalar/q4_k/canonical"})["kernel"] == "scalar/Q4_K/canonical");
        QVERIFY(report({"--provider", "Best"})["fallback"].is_null());
    }

    void optionsThatCouldHaveNoEffectAreRefused() {
        QVERIFY(multiply({"--input", files_.input, "--input-shape", "1x2304"}).refusesWith("file says [3, 768]"));
        QVERIFY(multiply({"--hot-index", "3"}).refusesWith("without --activation one-hot"));
        QVERIFY(multiply({"--kernel", "scalar/Q4_0/canonical"}).refusesWith("reads Q4_0 weights"));
        const bool isArm = QSysInfo::buildCpuArchitecture() == "arm64";
        QVERIFY(multiply({"--provider", isArm ? "avx2" : "neon"}).refusesWith("this build has no provider"));
    }

    void badInputIsRefusedAndLosesNothing() {
        const std::string before = contentsOfFile(files_.input);
        QVERIFY(multiply({"--input", files_.input, "-o", files_.input}).refusesWith("input"));
        QCOMPARE(contentsOfFile(files_.input), before);
        const std::string shortRow = files_.save("short.npy", files_.x.narrow(1, 0, 100));
        QVERIFY(multiply({"--input", shortRow, "-o", files_.input})
                    .refusesWith("[3, 100] does not fit the weight [21, 768]"));
        QCOMPARE(contentsOfFile(files_.input), before);
        QVERIFY(multiply({"--input", files_.input, "--rows", "2"}).refusesWith("--rows cannot be used with --input"));
        QVERIFY(multiply({"--provider", "cuda"}).refusesWith("scalar"));
        QVERIFY(multiply({"--kernel", "scalar/Q4_K/canonica"}).refusesWith("did you mean scalar/Q4_K/canonical"));
        QVERIFY(multiply({"--fault", "high-bits-dropped"}).refusesWith("does not apply to Q4_K"));
        QVERIFY(multiply({"--rows", "0"}).refusesWith("--rows"));
        QVERIFY(multiply({"--rows", "1000000", "--batch", "1000000"}).refusesWith("not enough memory"));
    }
};

QUANTLENS_TEST(MatmulCommandTest)

}  // namespace quantlens::test

#include "matmul_test.moc"
