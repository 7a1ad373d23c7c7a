#include <fmt/format.h>

#include <QTest>

#include <set>

#include "core/analysis/benchmark.h"
#include "core/dispatch/matmul.h"
#include "tests/core/format_rows.h"
#include "tests/support/disagreement.h"
#include "tests/support/guarded_buffer.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

/// Format × order × storage × provider × packs × activation rank and stride × narrowed weight × thread count.
/// Shapes and precisions take turns here; portable/kernel_sweep gives every kernel every shape.
class CrossTest : public QObject {
    Q_OBJECT

    /// Rows of a weight that is `total` high. Together they lie around a band of 16 and a rectangle of 64.
    struct Narrowing {
        std::int64_t total;
        std::int64_t first;
        std::int64_t count;
    };
    static constexpr std::array<Narrowing, 4> kNarrowings{{{17, 0, 17}, {81, 16, 65}, {40, 3, 15}, {35, 16, 16}}};

    static TensorView activationOfKind(int kind, std::int64_t in) {
        switch (kind) {
            case 0:
                return randomActivation({in});
            case 1:
                return randomActivation({7, in});
            case 2:
                return randomActivation({2, 2 * in}).step(1, 2);
            default:
                return randomActivation({2, 3, in}).narrow(1, 1, 2);
        }
    }

    /// Every provider, set of packs and thread count, on operands that are already in place.
    void crossOptions(const TensorView& x, const TensorView& weight, const GroundTruth& truth, bool isAddressable) {
        const GuardedBuffer y(float32Format().bytesFor(truth.cellCount()));
        for (const std::string_view provider : providers_) {
            for (const Registry* registry : {&Registry::standard(), &onePack_, &noPacks_}) {
                const bool hasKernel =
                    isAddressable && !registry->find(KernelKey::matmul(weight.format(), weight.order())).empty();
                for (const int threads : {1, 3}) {
                    const Precision precision = turn_.unit() < 0.5F ? Precision::Exact : Precision::Fast;
                    std::ranges::fill(y.floats(), NAN);
                    scope_.reset();
                    matmul(x, weight, y.floats(), scope_,
                           {.registry = registry,
                            .precision = precision,
                            .provider = provider,
                            .threads = threads,
                            .trace = &trace_});
                    served_.emplace(trace_.providerName());
                    std::string problem = disagreement(truth, y.floats(), trace_.arithmetic());
                    if (trace_.kernel != nullptr ? !hasKernel || trace_.kernel->precision() > precision
                                                 : hasKernel && provider.empty()) {
                        problem = "the wrong kernel served";
                    }
                    if (!problem.empty()) {
                        QFAIL(fmt::format("{} on {} × {} from offset {}, {}, {}, {} threads: {}", trace_.kernelName(),
                                          x.shape().toString(), weight.shape().toString(), weight.offset(),
                                          nameOf(weight.order()), nameOf(weight.storage().bytes().kind()), threads,
                                          problem)
                                  .c_str());
                    }
                }
            }
        }
    }

    const Registry noPacks_;
    const Registry onePack_{std::array{Pack::InputBlockMajor}};
    std::vector<std::string_view> providers_{""};
    std::set<std::string> served_;
    Xorshift turn_{1};
    Scope scope_;
    Trace trace_;

private slots:
    void initTestCase() {
        for (const Provider& provider : allProviders()) {
            if (provider.priority >= 0) {
                providers_.emplace_back(provider.name);
            }
        }
    }

    void everyCombinationAgreesWithGroundTruth_data() { addEveryFormatRow(); }
    void everyCombinationAgreesWithGroundTruth() {
        const Format& format = formatOfRow();
        const std::int64_t in = threeBlocksOf(format);
        const bool isCore = !format.isPacked() || std::ranges::count(coreFormats(), &format) > 0;
        for (int narrowing = 0; narrowing < 4; ++narrowing) {
            const auto [total, first, count] = kNarrowings[narrowing];
            const TensorView canonical = randomWeight(format, {total, in}, narrowing);
            // The other formats share every loop with these, and meet each activation with one narrowing.
            for (int kind = isCore ? 0 : narrowing; kind < (isCore ? 4 : narrowing + 1); ++kind) {
                const GuardedBuffer x(activationOfKind(kind, in));
                const GroundTruth truth = computeGroundTruth(x.view(), canonical.narrow(0, first, count));
                for (const auto& [order, orderName] : ordersOf(format)) {
                    const GuardedBuffer weight(canonical.prepack(order));
                    const bool splitsABand = order == BlockOrder::RowInterleaved && first % kTileRows != 0;
                    for (const auto& [storage, storageName] : kStorageKinds) {
                        crossOptions(x.view().storedAs(storage),
                                     weight.view().storedAs(storage).narrow(0, first, count), truth, !splitsABand);
                        if (QTest::currentTestFailed()) {
                            return;
                        }
                    }
                }
            }
        }
    }

    void cleanupTestCase() {
        for (const Provider& provider : allProviders()) {
            qInfo("%s: %s", provider.name.c_str(), served_.contains(provider.name) ? "ran" : "did not run");
        }
    }
};

QUANTLENS_TEST(CrossTest)

}  // namespace quantlens::test

#include "cross_test.moc"
