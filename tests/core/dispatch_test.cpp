#include <QScopeGuard>
#include <QTest>

#include "core/dispatch/bridge.h"
#include "core/dispatch/matmul.h"
#include "core/format/table.h"
#include "tests/support/disagreement.h"
#include "tests/support/error_of.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

/// The rules of docs/dispatch.md. Those about choosing are in selection_test, and those about memory in
/// allocation_test.
class DispatchTest : public QObject {
    Q_OBJECT

    /// Multiplies, and returns the adapters with their bytes, then "kernel" or the fallback, then any divergence.
    QString path(const TensorView& x, const TensorView& weight, MatmulOptions options = {},
                 PrepackCache* cache = nullptr) {
        options.trace = &trace_;
        std::vector<float> y(x.rows() * weight.rows());
        scope_.reset();
        if (cache != nullptr) {
            matmulWeightTransposed(x, weight, y, scope_, *cache, options);
        } else {
            matmul(x, weight, y, scope_, options);
        }
        std::string text;
        for (const AdapterEvent& event : trace_.adapters()) {
            text.append(nameOf(event.kind)).append(" ").append(std::to_string(event.bytes)).append(", ");
        }
        text.append(trace_.kernel != nullptr ? "kernel" : trace_.kernelName());
        return QString::fromStdString(text + disagreement(computeGroundTruth(x, weight), y, trace_.arithmetic()));
    }

    const TensorView x_ = randomActivation({2, 96});
    const TensorView weight_ = randomWeight(formatNamed("Q8_0"), {35, 96});  // 3,570 bytes
    const TensorView blockMajor_ = weight_.prepack(BlockOrder::InputBlockMajor);
    const Registry empty_;
    const Registry blockMajorOnly_{std::array{Pack::InputBlockMajor}};
    Scope scope_;
    Trace trace_;

private slots:
    void theActivationIsNormalisedAndTheResultGetsItsShapeBack() {
        const TensorView x = randomActivation({2, 3, 96});
        QCOMPARE(path(x, weight_), "kernel");
        QCOMPARE(trace_.activation, (Shape{6, 96}));
        QCOMPARE(trace_.key.toString(), "matmul(F32 contiguous, Q8_0 blocked canonical)");
        QCOMPARE(matmul(x, weight_).shape(), (Shape{2, 3, 35}));
        QCOMPARE(matmul(randomActivation({96}), weight_).shape(), (Shape{35}));
        QCOMPARE(matmul(x.narrow(1, 0, 0), weight_, {.strict = true}).shape(), (Shape{2, 0, 35}));
        QCOMPARE(matmul(x_.narrow(1, 0, 0), weight_.narrow(1, 0, 0)).decode(), std::vector<float>(70));
    }

    void operandsThatDoNotFitAreRefused() {
        VERIFY_ERROR(matmul(randomActivation({2, 95}), weight_), "[2, 95] does not fit the weight [35, 96]");
        VERIFY_ERROR(matmul(x_, weight_.reshape({5, 7, 96})), "[5, 7, 96]");
        std::vector<float> memory(96);
        VERIFY_ERROR(matmul(x_, weight_, memory, scope_), "buffer of 96");
        VERIFY_ERROR(matmul(TensorView::borrow(memory, {96}), weight_, std::span(memory).last(35), scope_), "overlaps");
    }

    void adaptersAreTracedWithTheirBytes() {
        QCOMPARE(path(randomActivation({2, 192}).step(1, 2), weight_), "gather 768, kernel");
        QCOMPARE(scope_.bytesUsed(), 768);
        QCOMPARE(path(x_.storedAs(StorageKind::File), weight_.storedAs(StorageKind::File)),
                 "snapshot 768, snapshot 3570, kernel");
        QCOMPARE(path(x_, weight_.storedAs(StorageKind::File).narrow(0, 5, 10)), "snapshot 1020, kernel");
    }

    void aPackedActivationIsDecodedAndNotReadAsCodes() {
        QCOMPARE(path(randomWeight(formatNamed("Q4_0"), {2, 96}), weight_), "gather 768, kernel");
    }

    void roundingTheActivationIsAnAdapterInScopeMemory() {
        for (const Registry::Entry& entry :
             Registry::standard().find(KernelKey::matmul(weight_.format(), weight_.order()))) {
            const Kernel& kernel = *entry.kernel;
            if (kernel.available && !kernel.external && kernel.precision() == Precision::Fast) {
                const QString taken = path(x_, weight_, {.kernel = &kernel});
                const QString adapter =
                    kernel.arithmetic == Arithmetic::Int8 ? "quantize-activation-i8" : "round-activation-bf16";
                QCOMPARE(taken, QString("%1 %2, kernel").arg(adapter).arg(scope_.bytesUsed()));
                const std::vector<float> rounded = activationAsRounded(kernel, x_);
                QVERIFY(rounded != x_.decode());
                QVERIFY(
                    std::ranges::equal(rounded, x_.floats(), [](float a, float b) { return std::abs(a - b) < 0.02F; }));
            }
        }
    }

    void noAdapterRunsForAKernelThatIsNotThere() {
        const MatmulOptions options{.registry = &empty_, .precision = Precision::Fast, .prepackWeights = true};
        QCOMPARE(path(randomActivation({2, 192}).step(1, 2), weight_.storedAs(StorageKind::File), options),
                 "reference");
        QCOMPARE(scope_.bytesUsed(), 0);
    }

    void aFallbackSaysWhyAndIsAnErrorInStrictMode() {
        QCOMPARE(path(x_, weight_, {.registry = &empty_}), "reference");
        QCOMPARE(trace_.fallback->remedy.advice, "add the canonical pack");
        VERIFY_ERROR(matmul(x_, weight_, {.registry = &empty_, .strict = true}), "the canonical pack is missing");
        QCOMPARE(path(x_, weight_, {.strict = true}), "kernel");
        QVERIFY(!trace_.fallback);
    }

    void theOrderIsCheckedAndNotAssumed() {
        QCOMPARE(path(x_, blockMajor_), "kernel");
        const Kernel& kernel = *trace_.kernel;
        QVERIFY(addressWeight(kernel, blockMajor_).has_value());
        QVERIFY(!addressWeight(kernel, weight_));
        QVERIFY(!addressWeight(kernel, blockMajor_.storedAs(StorageKind::File)));
        QVERIFY(!addressWeight(kernel, randomWeight(formatNamed("Q4_0"), {35, 96}).prepack(kernel.order())));
        QCOMPARE(path(x_, weight_, {.kernel = &kernel}), "reference");
    }

    void whatTheBridgeCannotAddressGoesToTheReference() {
        const TensorView wide = randomWeight(formatNamed("Q8_0"), {96, 192});
        for (const auto& [order, name] : kBlockOrders) {
            const TensorView weight = wide.prepack(order);
            QCOMPARE(path(x_, weight.narrow(1, 32, 96)), "reference");
            QCOMPARE(path(x_, weight.narrow(1, 5, 96).narrow(0, 0, 1)), "reference");
            QCOMPARE(path(x_, weight.transpose()), "reference");
            QCOMPARE(path(x_, weight.reshape({192, 96})), "reference");
            QCOMPARE(path(x_, weight_.prepack(order).step(0, 2)), "reference");
            QCOMPARE(path(x_, weight_.prepack(order).narrow(0, 16, 19)), "kernel");
            QCOMPARE(path(x_, weight_.prepack(order).narrow(0, 3, 20)),
                     order == BlockOrder::RowInterleaved ? "reference" : "kernel");
        }
    }

    void aLoaderRescuesRowsThatCutABand() {
        const TensorView rows = prepackForMatmul(weight_).narrow(0, 3, 20);
        QCOMPARE(path(x_, rows), "reference");
        QCOMPARE(path(x_, prepackForMatmul(rows)), "kernel");
        QCOMPARE(prepackForMatmul(rows).decode(), weight_.narrow(0, 3, 20).decode());
    }

    void theBridgeChangesNothing() {
        const TensorView x = randomActivation({3, 768});
        const HeapBytes scratch = Bytes::allocate(kScratchBytes);
        for (const Kernel* kernel : Registry::standard().kernels()) {
            if (!kernel->available || kernel->external) {
                continue;
            }
            const Format& format = kernel->format();
            const TensorView weight = randomWeight(format, {19, 768}).prepack(kernel->order());
            WeightBlocks blocks{&format, kernel->order(), weight.storage().bytes().data(), format.bytesFor(768),
                                format.blockBytes};
            if (kernel->order() == BlockOrder::InputBlockMajor) {
                blocks.rowStride = format.blockBytes;
                blocks.blockStride *= 19;
            }
            std::vector<float> y(57);
            KernelCall call{blocks, x.floats().data(), y.data(), 3, 19, 768};
            if (kernel->rounding.round != nullptr) {
                scope_.reset();
                std::byte* rounded = scope_.allocate(kernel->rounding.bytes(3, 768)).data();
                kernel->rounding.round(x.floats().data(), 3, 768, 0, 3, rounded);
                call.x = rounded;
            }
            kernel->function(call, {0, 3, 0, 19}, scratch.writable.data());
            QVERIFY2(matmul(x, weight, {.kernel = kernel}).decode() == y, kernel->name.c_str());
        }
    }

    void thereIsNoRelayoutPerCallUnlessItIsAskedFor() {
        QCOMPARE(path(x_, weight_), "kernel");
        QCOMPARE(trace_.kernel->order(), BlockOrder::Canonical);
        QCOMPARE(path(x_, weight_, {.prepackWeights = true}), "prepack-input_block_major 3570, kernel");
        QCOMPARE(trace_.kernel->order(), BlockOrder::InputBlockMajor);
        QCOMPARE(path(x_, weight_.storedAs(StorageKind::File).narrow(0, 5, 10), {.prepackWeights = true}),
                 "prepack-input_block_major 1020, kernel");
        QCOMPARE(path(x_, blockMajor_, {.prepackWeights = true}), "kernel");
    }

    void withoutItsPackACanonicalWeightNeedsALoader() {
        const MatmulOptions options{.registry = &blockMajorOnly_};
        QCOMPARE(path(x_, weight_, options), "reference");
        QCOMPARE(trace_.fallback->remedy.order, BlockOrder::InputBlockMajor);
        QCOMPARE(trace_.fallback->candidates.at(0).reason,
                 "it reads input-block-major order, and the weight is canonical");
        QCOMPARE(path(x_, prepackForMatmul(weight_, options), options), "kernel");
    }

    void aRelayoutIsCachedOnlyWhereAKernelNeedsIt() {
        PrepackCache cache;
        QCOMPARE(path(x_, weight_, {.registry = &empty_}, &cache), "reference");
        QCOMPARE(path(x_, weight_, {}, &cache), "kernel");
        QCOMPARE(cache.size(), 0U);
        QCOMPARE(prepackForMatmul(weight_, {.registry = &empty_}).order(), BlockOrder::Canonical);
        for (int step = 0; step < 3; ++step) {
            QCOMPARE(path(x_, weight_.narrow(0, 0, 9), {.registry = &blockMajorOnly_}, &cache), "kernel");
            QCOMPARE(path(x_, weight_.narrow(0, 9, 9), {.registry = &blockMajorOnly_}, &cache), "kernel");
        }
        QCOMPARE(cache.size(), 2U);
    }

    void storageNeverCostsTheFastPath() {
        QCOMPARE(path(x_, weight_), "kernel");
        const Kernel* best = trace_.kernel;
        for (const StorageKind kind : {StorageKind::Mapped, StorageKind::Borrowed}) {
            QCOMPARE(path(x_.storedAs(kind), weight_.storedAs(kind)), "kernel");
            QVERIFY(trace_.kernel == best);
            QCOMPARE(scope_.bytesUsed(), 0);
        }
    }

    void theRegistryCanBeSwitchedOff() {
        const TensorView x = randomActivation({2, 3, 96}).transpose(0, 1);
        QCOMPARE(path(x, blockMajor_, {.mode = DispatchMode::PerElement}), "per-element");
        qputenv("QUANTLENS_DISPATCH_REGISTRY", "false");
        const QScopeGuard restore([] { qunsetenv("QUANTLENS_DISPATCH_REGISTRY"); });
        QCOMPARE(path(x_, weight_), "per-element");
        QCOMPARE(path(x_, weight_, {.mode = DispatchMode::Registry}), "kernel");
    }

    void aCancelledCallThrows() {
        Progress progress;
        progress.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, matmul(x_, weight_, {.progress = &progress}));
    }
};

QUANTLENS_TEST(DispatchTest)

}  // namespace quantlens::test

#include "dispatch_test.moc"
