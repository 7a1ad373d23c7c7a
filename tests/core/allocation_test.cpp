#include <QTest>

#include "core/dispatch/matmul.h"
#include "core/format/table.h"
#include "tests/core/heap_counter.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class AllocationTest : public QObject {
    Q_OBJECT

    template <class Step>
    static std::int64_t allocationsOnceWarm(const Step& step) {
        step();
        step();
        const std::int64_t before = heapAllocations();
        step();
        step();
        return heapAllocations() - before;
    }

    static std::int64_t allocationsOfSteps(const TensorView& x, const TensorView& weight, Scope& scope,
                                           const MatmulOptions& options) {
        std::vector<float> y(x.rows() * weight.rows());
        return allocationsOnceWarm([&] {
            scope.reset();
            matmul(x, weight, y, scope, options);
        });
    }

private slots:
    void theCounterSeesAllocations() {
        QCOMPARE_GE(allocationsOnceWarm([] { return gaussianValues(8); }), 2);
        // One for the aligned memory and one for its owner.
        QCOMPARE_GE(allocationsOnceWarm([] { return Bytes::allocate(8); }), 4);
    }

    void aDecodeStepAllocatesNothingOnAnyKernel() {
        const TensorView x = randomActivation({768});
        TensorView canonical;
        for (const Kernel* kernel : Registry::standard().kernels()) {
            if (!kernel->available || kernel->external) {
                continue;
            }
            if (canonical.rank() != 2 || &canonical.format() != &kernel->format()) {
                canonical = randomWeight(kernel->format(), {300, 768});
            }
            Scope scope;
            Trace trace;
            const MatmulOptions options{.kernel = kernel, .threads = 2, .strict = true, .trace = &trace};
            QVERIFY2(allocationsOfSteps(x, canonical.prepack(kernel->order()), scope, options) == 0,
                     kernel->name.c_str());
            QVERIFY2(kernel->precision() == Precision::Fast || scope.bytesUsed() == 0, kernel->name.c_str());
        }
    }

    void adaptersAndTheReferenceAllocateNothingOnceWarm() {
        const TensorView strided = randomActivation({1536}).step(0, 2);
        const TensorView weight = randomWeight(formatNamed("Q4_K"), {40, 768});
        const TensorView onDemand = weight.storedAs(StorageKind::File);
        Scope scope;
        QCOMPARE(allocationsOfSteps(strided, onDemand, scope, {.precision = Precision::Fast}), 0);
        QCOMPARE_GT(scope.bytesUsed(), 0);
        QCOMPARE(allocationsOfSteps(strided, weight, scope, {.prepackWeights = true}), 0);
        QCOMPARE(allocationsOfSteps(strided, weight, scope, {.provider = "reference"}), 0);
    }

    void aCachedRelayoutAllocatesNothing() {
        const Registry registry(std::array{Pack::InputBlockMajor});
        const TensorView x = randomActivation({96});
        const TensorView weight = randomWeight(formatNamed("Q8_0"), {5, 96});
        std::vector<float> y(5);
        Scope scope;
        PrepackCache cache;
        const MatmulOptions options{.registry = &registry, .strict = true};
        QCOMPARE(allocationsOnceWarm([&] { matmulWeightTransposed(x, weight, y, scope, cache, options); }), 0);
    }

    void viewsCostNothing() {
        const TensorView weight = randomWeight(formatNamed("Q4_K"), {6, 768});
        QCOMPARE(allocationsOnceWarm(
                     [&] { return weight.reshape({2, 3, 768}).transpose().narrow(1, 3, 9).step(1, 2).get({1, 2, 1}); }),
                 0);
    }
};

QUANTLENS_TEST(AllocationTest)

}  // namespace quantlens::test

#include "allocation_test.moc"
