#include "core/analysis/benchmark.h"

#include <QTest>

#include <thread>

#include "core/analysis/interleaved_timing.h"
#include "core/dispatch/registry.h"
#include "core/format/table.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class BenchmarkTest : public QObject {
    Q_OBJECT

private slots:
    void tasksTakeTurns() {
        std::string turns;
        const auto task = [&](char name) {
            return TimedTask{[] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); },
                             [&turns, name] { turns += name; }};
        };
        const std::array tasks{task('a'), task('b')};
        QCOMPARE(timeInTurns(tasks, 0).size(), 2U);
        QCOMPARE(turns, "ababab");
    }

    void aKernelThatGoesWrongWhileTimedIsCaught() {
        const Format& format = formatNamed("Q8_0");
        const Kernel& sound = *std::ranges::find(providerNamed("scalar").kernels,
                                                 KernelKey::matmul(format, BlockOrder::Canonical), &Kernel::key);
        int calls = 0;
        Provider provider{.name = "tiring", .priority = -1};
        provider.offer(format,
                       {.external =
                            [&](const TensorView& /*weight*/, const KernelCall& call, int /*threads*/) {
                                if (++calls <= 2) {
                                    runKernel(sound, call);
                                }
                            }},
                       BlockOrder::Canonical);
        const std::vector<BenchmarkResult> results = runBenchmark({.formats = {&format},
                                                                   .shapes = {{5, 96}},
                                                                   .rows = {2},
                                                                   .kernels = {provider.kernels.data()},
                                                                   .seconds = 0});
        QCOMPARE(results.size(), 2U);
        QCOMPARE(results[0].diverged, 0);
        QCOMPARE(results[1].kernel, "tiring/Q8_0/canonical");
        QCOMPARE(results[1].diverged, 10);
    }

    void aKernelSitsOutShapesThatItDoesNotTake() {
        const Format& format = formatNamed("Q8_0");
        Provider provider = providerNamed("scalar");
        Kernel& kernel =
            *std::ranges::find(provider.kernels, KernelKey::matmul(format, BlockOrder::Canonical), &Kernel::key);
        kernel.takesShape = [](std::int64_t out, std::int64_t /*in*/) { return out % 8 == 0; };
        QCOMPARE(
            runBenchmark(
                {.formats = {&format}, .shapes = {{5, 96}, {8, 96}}, .rows = {1}, .kernels = {&kernel}, .seconds = 0})
                .size(),
            3U);
    }

    void formatsWithNoEncoderGetSoundWeights() {
        int reported = 0;
        const auto expectAgreement = [&](const BenchmarkResult& result) {
            QVERIFY2(result.diverged == 0 && result.relativeRmsError < 2e-6, result.kernel.c_str());
            ++reported;
        };
        runBenchmark({.formats = {&formatNamed("IQ1_M"), &formatNamed("IQ3_S"), &formatNamed("I8")},
                      .shapes = {{5, 768}},
                      .rows = {2},
                      .seconds = 0,
                      .onCase = [&](const auto& timed) { std::ranges::for_each(timed, expectAgreement); }});
        QCOMPARE(reported, 3);
    }

    void cancellingStopsIt() {
        Progress progress;
        progress.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, runBenchmark({.formats = coreFormats(), .shapes = {{5, 768}}}, &progress));
    }
};

QUANTLENS_TEST(BenchmarkTest)

}  // namespace quantlens::test

#include "benchmark_test.moc"
