#include <QTest>

#include <cmath>

#include "core/dispatch/matmul.h"
#include "core/format/table.h"
#include "core/kernels/reference.h"
#include "tests/support/changed_blocks.h"
#include "tests/support/random_tensors.h"
#include "tests/support/suites.h"

namespace quantlens::test {

/// Inputs at the edges of what the kernels' shortcuts allow.
class ExtremeInputsTest : public QObject {
    Q_OBJECT

    /// Relative RMS error against the reference, on the activation as the kernel rounds it.
    static double kernelError(const Kernel& kernel, const TensorView& x, const TensorView& weight) {
        const TensorView y = matmul(x, weight, {.kernel = &kernel, .strict = true});
        std::vector<float> expected(y.floats().size());
        referenceMatmul(TensorView::copyOf(activationAsRounded(kernel, x), x.shape()), weight, expected);
        double errors = 0;
        double values = 0;
        for (std::size_t cell = 0; cell < expected.size(); ++cell) {
            errors += std::pow(static_cast<double>(y.floats()[cell]) - expected[cell], 2);
            values += std::pow(static_cast<double>(expected[cell]), 2);
        }
        return std::sqrt(errors / values);
    }

    static std::vector<const Kernel*> canonicalKernels(Arithmetic arithmetic) {
        std::vector<const Kernel*> kernels;
        for (const Kernel* kernel : Registry::standard().kernels()) {
            if (kernel->available && !kernel->external && kernel->arithmetic == arithmetic &&
                kernel->order() == BlockOrder::Canonical) {
                kernels.push_back(kernel);
            }
        }
        return kernels;
    }

private slots:
    void integerSumsNeverOverflow() {
        const Shape shape{36, 768};
        // Equal, alternating and paired signs, and one input that stands out, each push a different bound.
        const std::array<std::array<float, 4>, 5> patterns{
            {{1, 1, 1, 1}, {-1, -1, -1, -1}, {1, 1, -1, -0.5F}, {1, -0.9F, 1, 0}, {1, 0.004F, 0, 0}}};
        for (const Kernel* kernel : canonicalKernels(Arithmetic::Int8)) {
            const TensorView weight = withExtremeCodes(randomWeight(kernel->format(), shape));
            for (const std::int64_t rows : {1, 5, 15}) {
                std::vector<float> x(rows * shape.columns());
                for (std::int64_t i = 0; i < std::ssize(x); ++i) {
                    x[i] = patterns[i / shape.columns() % 5][i % 4];
                }
                QVERIFY2(kernelError(*kernel, TensorView::borrow(x, {rows, shape.columns()}), weight) < 1e-4,
                         kernel->name.c_str());
            }
        }
    }

    void hugeAndTinyInputsStayExact() {
        for (const Kernel* kernel : canonicalKernels(Arithmetic::Float32)) {
            for (const float size : {1e-28F, 1e22F, 1e31F}) {
                std::vector<float> x = gaussianValues(768);
                std::ranges::transform(x, x.begin(), [&](float value) { return value * size; });
                QVERIFY2(kernelError(*kernel, TensorView::borrow(x, {768}), randomWeight(kernel->format(), {20, 768})) <
                             2e-6,
                         kernel->name.c_str());
            }
        }
    }

    void veryLongRowsStayExact() {
        for (const Kernel* kernel : canonicalKernels(Arithmetic::Float32)) {
            if (kernel->format().name == "Q6_K" || kernel->format().name == "F16") {
                for (const std::int64_t in : {65536, 65536 + 256}) {
                    QVERIFY2(
                        kernelError(*kernel, randomActivation({in}), randomWeight(kernel->format(), {20, in})) < 2e-6,
                        kernel->name.c_str());
                }
            }
        }
    }
};

QUANTLENS_TEST(ExtremeInputsTest)

}  // namespace quantlens::test

#include "extreme_inputs_test.moc"
