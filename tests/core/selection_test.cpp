#include <QTest>

#include "core/dispatch/matmul.h"
#include "core/format/table.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

/// Made-up providers, whose kernels write their own number, show which kernel really ran on any CPU.
class SelectionTest : public QObject {
    Q_OBJECT

    template <int Number>
    static void writeNumber(const KernelCall& call, Rectangle /*cells*/, std::byte* /*scratch*/) {
        std::fill_n(call.y, call.rows * call.out, static_cast<float>(Number));
    }

    /// The kernel that the trace names, and the number that was written unless the call fell back.
    std::string served(const char* format, std::int64_t rows, MatmulOptions options = {}) {
        options.registry = options.registry != nullptr ? options.registry : &registry_;
        options.trace = &trace_;
        const TensorView y = matmul(randomActivation({rows, 96}), randomWeight(formatNamed(format), {5, 96}), options);
        const std::string name(trace_.kernelName());
        return trace_.kernel == nullptr ? name : name + " " + std::to_string(static_cast<int>(y.get({0, 0})));
    }

    Provider low_{.name = "low", .priority = 1};
    Provider high_{.name = "high", .priority = 2};
    Provider absent_{.name = "absent", .priority = 3, .available = false};
    Provider guest_{.name = "guest", .priority = -1};
    Registry registry_;
    Trace trace_;

private slots:
    void initTestCase() {
        const Format& q8 = formatNamed("Q8_0");
        low_.offer(q8, {.function = writeNumber<1>});
        low_.offer(formatNamed("Q4_0"), {.function = writeNumber<2>});
        high_.offer(q8, {.function = writeNumber<3>});
        high_.offer(q8, {.arithmetic = Arithmetic::Bf16, .minRows = 8, .function = writeNumber<4>});
        high_.offer(formatNamed("Q4_1"), {.arithmetic = Arithmetic::Int8, .function = writeNumber<5>});
        absent_.offer(q8, {.features = "quantum units", .available = false, .function = writeNumber<6>});
        absent_.offer(
            q8,
            {.arithmetic = Arithmetic::Int8, .features = "a rounder", .available = false, .function = writeNumber<6>});
        guest_.offer(formatNamed("Q5_0"), {.function = writeNumber<7>});
        for (const Provider* provider : {&high_, &absent_, &guest_, &low_}) {
            registry_.add(*provider, Pack::Canonical);
        }
    }

    void theHighestProviderThatCanRunServes() { QCOMPARE(served("Q8_0", 1), "high/Q8_0/canonical 3"); }

    void whatAProviderLacksGoesToTheNextAndThenToTheReference() {
        QCOMPARE(served("Q4_0", 1), "low/Q4_0/canonical 2");
        QCOMPARE(served("Q5_1", 1), "reference");
    }

    void aRoundingKernelNeedsFastPrecisionAndEnoughRows() {
        QCOMPARE(served("Q8_0", 8), "high/Q8_0/canonical 3");
        QCOMPARE(served("Q8_0", 7, {.precision = Precision::Fast}), "high/Q8_0/canonical 3");
        QCOMPARE(served("Q8_0", 8, {.precision = Precision::Fast}), "high/Q8_0/canonical/bf16 4");
        QCOMPARE(served("Q4_1", 1), "reference");
        QCOMPARE(trace_.fallback->remedy.kind, Remedy::Kind::AllowFast);
    }

    void aProviderBelowZeroServesOnlyByName() {
        QCOMPARE(served("Q5_0", 1), "reference");
        QCOMPARE(served("Q5_0", 1, {.provider = "guest"}), "guest/Q5_0/canonical 7");
    }

    void theTraceNamesTheKernelThatRanAndNotTheOneAskedFor() {
        QCOMPARE(served("Q8_0", 1, {.provider = "low"}), "low/Q8_0/canonical 1");
        QCOMPARE(served("Q8_0", 1, {.provider = "absent"}), "reference");
        QCOMPARE(trace_.providerName(), "reference");
        QVERIFY(QString::fromStdString(trace_.fallback->reason).contains("this CPU lacks quantum units"));
        QCOMPARE(trace_.fallback->remedy.kind, Remedy::Kind::AnyProvider);
        QCOMPARE(served("Q8_0", 1, {.kernel = &absent_.kernels.front()}), "reference");
        QCOMPARE(served("Q4_0", 1, {.kernel = &high_.kernels.front()}), "reference");
    }

    void aFallbackGivesEachCandidateItsReason() {
        QCOMPARE(served("Q8_0", 1, {.provider = "guest"}), "reference");
        QCOMPARE(trace_.fallback->candidates.size(), 5U);
        for (const PassedOver& candidate : trace_.fallback->candidates) {
            QCOMPARE(candidate.reason, "the provider guest was asked for");
        }
    }

    void aRegistryIsAnOrdinaryValue() {
        Registry copy = registry_;
        copy.add(providerNamed("SCALAR"), Pack::Canonical);
        const std::size_t count = copy.kernels().size();
        copy.add(providerNamed("scalar"), Pack::Canonical);
        QCOMPARE(copy.kernels().size(), count);
        QVERIFY(served("Q5_1", 1, {.registry = &copy}).starts_with("scalar/Q5_1/canonical"));
        QCOMPARE(served("Q5_1", 1), "reference");
        VERIFY_ERROR(providerNamed("cuda"), "scalar");
    }

    void everyWeightFormatReachesTheBestProviderInEveryOrder() {
        for (const Format* format : allFormats()) {
            for (const auto& [order, name] : kBlockOrders) {
                for (const auto& [precision, precisionName] : kPrecisions) {
                    const TensorView weight = randomWeight(*format, {17, 768}).prepack(order);
                    matmul(randomActivation({768}), weight, {.precision = precision, .trace = &trace_});
                    QCOMPARE(trace_.kernel != nullptr, hasKernels(*format));
                    const bool hasSimd = std::ranges::any_of(allProviders(), [](const Provider& provider) {
                        return provider.available && provider.priority > 0;
                    });
                    QVERIFY2(!hasSimd || trace_.providerName() != "scalar", std::string(trace_.kernelName()).c_str());
                }
            }
        }
    }
};

QUANTLENS_TEST(SelectionTest)

}  // namespace quantlens::test

#include "selection_test.moc"
