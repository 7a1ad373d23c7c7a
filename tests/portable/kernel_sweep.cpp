// Checks every kernel that this CPU can run against ground truth, and the golden digests. It needs no Qt, so it also
// runs cross-compiled and under an emulator, where `--quick` keeps it short. A format's name limits it to that format,
// and `--no-codebooks` leaves out the formats whose kernels use gather instructions.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/analysis/verdict.h"
#include "core/dispatch/matmul.h"
#include "core/format/fields.h"
#include "core/format/table.h"
#include "tests/support/changed_blocks.h"
#include "tests/support/digests.h"
#include "tests/support/disagreement.h"
#include "tests/support/guarded_buffer.h"
#include "tests/support/pinned_file.h"
#include "tests/support/random_tensors.h"

namespace quantlens::test {
namespace {

struct SweepShape {
    std::int64_t rows;
    std::int64_t out;
    std::int64_t in;
};

/// One dimension at a time goes below, to and past every size at which some loop changes its step.
std::vector<SweepShape> sweepShapes(const Format& format, bool quick) {
    const std::int64_t block = format.blockSize;
    const std::int64_t in = format.isPacked() ? 3 * block : 99;
    std::vector<SweepShape> shapes{{1, 67, in}, {3, 19, in}, {17, 18, in}, {1, 17, 2048 + block}};
    if (quick) {
        return shapes;
    }
    // Register tiles hold up to 6 or 16 activation rows, and rectangles a multiple of 96.
    for (const int rows : {2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 31, 32, 33, 47, 48, 49, 95, 96, 97}) {
        shapes.push_back({rows, 19, in});
    }
    for (const int rows : {1, 2, 18}) {
        for (const int out : {1, 2, 15, 16, 17, 31, 32, 33, 48, 63, 64, 65, 81, 127, 129}) {
            shapes.push_back({rows, out, in});
        }
        for (const int blocks : {1, 2, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65}) {
            if (blocks * block <= 4352) {
                shapes.push_back({rows, 17, blocks * block});
            }
        }
        for (std::int64_t chunk = 256; chunk <= 2048 && block < 256; chunk *= 2) {
            shapes.insert(shapes.end(), {{rows, 17, chunk - block}, {rows, 17, chunk}, {rows, 17, chunk + block}});
        }
    }
    // Several rectangles each way, and rows as long as a large model's.
    shapes.insert(shapes.end(),
                  {{579, 17, in}, {7, 1091, in}, {35, 131, 1024 + block}, {1, 35, 14336}, {9, 17, 14336}});
    return shapes;
}

template <class Change>
TensorView withValuesChanged(const TensorView& x, const Change& change) {
    std::vector<float> values = x.decode();
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        values[i] = change(i / x.columns(), i % x.columns(), values[i]);
    }
    return TensorView::copyOf(values, x.shape());
}

class KernelSweep {
public:
    explicit KernelSweep(bool quick) : quick_(quick) {}

    void run(const Format& format) {
        for (const SweepShape& shape : sweepShapes(format, quick_)) {
            check("random", randomActivation({shape.rows, shape.in}, seed_),
                  randomWeight(format, {shape.out, shape.in}, seed_));
        }
        for (const int rows : {1, 4, 18}) {
            if (!quick_ || rows == 4) {
                checkAwkwardValues(format, rows);
            }
        }
        if (!quick_) {
            checkAccuracy(format);
        }
    }

    void report(std::string_view what, std::string_view problem) {
        if (problem.empty()) {
            ++passed_;
        } else if (++failed_ <= 100) {
            fmt::print("FAIL {}: {}\n", what, problem);
        }
    }

    [[nodiscard]] int finish() const {
        fmt::print("providers that ran: {}\n", fmt::join(providers_, " "));
        fmt::print("{} passed, {} failed\n", passed_, failed_);
        return failed_ == 0 ? 0 : 1;
    }

private:
    void checkAwkwardValues(const Format& format, std::int64_t rows) {
        const std::int64_t in = format.isPacked() ? std::max(3 * format.blockSize, 256) : 259;
        const TensorView x = randomActivation({rows, in}, seed_);
        const TensorView weight = randomWeight(format, {19, in}, seed_);
        for (const float special : {NAN, INFINITY}) {
            const auto plant = [&](auto row, auto i, float value) {
                return row == rows / 2 && i == 70 ? special : value;
            };
            check("non-finite input", withValuesChanged(x, plant), weight);
        }
        const auto byRow = [](auto row, auto i, float value) {
            return std::array{i < 64 ? 0 : value, value * 1e12F, value * 1e-12F, 0.0F}[row % 4];
        };
        check("zero, huge and tiny rows", withValuesChanged(x, byRow), weight);
        check("outliers", withValuesChanged(x, [](auto, auto i, float v) { return i % 97 == 5 ? 300 * v : v; }),
              weight);
        const auto constant = [](auto row, auto, float) { return row % 2 == 0 ? 3000.0F : -3000.0F; };
        check("extreme codes", withValuesChanged(x, constant), withExtremeCodes(weight));

        const Field& scale = format.field(format.isPacked() ? Role::Scale : Role::Value);
        if (scale.encoding != Encoding::F16) {
            return;
        }
        const auto makeSubnormal = [&](BlockIndex, std::byte* block) {
            writeItem(scale, 0, readItem(scale, 0, block) & 0x83FFU, block);
        };
        check("subnormal scales", x, withBlocksChanged(weight, makeSubnormal));
        const auto plantNan = [&](BlockIndex at, std::byte* block) {
            if (at.block == 1 && at.row % 12 == 5) {
                writeItem(scale, 0, 0x7E00, block);
            }
        };
        check("NaN scales", x, withBlocksChanged(weight, plantNan));
    }

    void checkAccuracy(const Format& format) {
        for (const SweepShape shape : {SweepShape{1, 256, 4096}, {16, 32, 14336}}) {
            check("accuracy", randomActivation({shape.rows, shape.in}, seed_),
                  randomWeight(format, {shape.out, shape.in}, seed_), true);
        }
    }

    void check(std::string_view data, const TensorView& x, const TensorView& weight, bool boundsRms = false) {
        ++seed_;
        const GroundTruth truth = computeGroundTruth(x, weight, {.threads = 1});
        const GuardedBuffer guardedX(x);
        const GuardedBuffer y(float32Format().bytesFor(truth.cellCount()));
        for (const auto& [order, orderName] : ordersOf(weight.format())) {
            const GuardedBuffer guardedWeight(weight.prepack(order, {.threads = 1}));
            for (const Registry::Entry& entry : Registry::standard().find(KernelKey::matmul(weight.format(), order))) {
                const Kernel& kernel = *entry.kernel;
                if (!kernel.available || kernel.external) {
                    continue;
                }
                const auto multiply = [&](int threads) {
                    std::ranges::fill(y.floats(), 1e30F);
                    scope_.reset();
                    matmul(guardedX.view(), guardedWeight.view(), y.floats(), scope_,
                           {.kernel = &kernel, .threads = threads, .strict = true, .mode = DispatchMode::Registry});
                    return std::vector(y.bytes().begin(), y.bytes().end());
                };
                const std::vector<std::byte> alone = multiply(1);
                std::string problem = disagreement(truth, y.floats(), kernel.arithmetic);
                const double rms = boundsRms ? judge(truth, y.floats(), kernel.arithmetic).relativeRmsError : 0;
                if (problem.empty() && rms > errorBound(kernel.precision())) {
                    problem = fmt::format("the relative RMS error is {:.3g}", rms);
                }
                const bool canBeShared = weight.rows() > kRectangleOutStep || x.rows() > kRectangleRowStep;
                if (problem.empty() && canBeShared && multiply(3) != alone) {
                    problem = "three threads give other bits than one";
                }
                report(
                    fmt::format("{}, {}, {} × {}", kernel.name, data, x.shape().toString(), weight.shape().toString()),
                    problem);
                providers_.insert(kernel.provider);
            }
        }
    }

    bool quick_;
    std::uint64_t seed_ = 0;
    Scope scope_;
    std::set<std::string> providers_;
    int passed_ = 0;
    int failed_ = 0;
};

}  // namespace
}  // namespace quantlens::test

int main(int argc, char** argv) {
    namespace test = quantlens::test;
    std::vector<std::string_view> arguments(argv + 1, argv + argc);
    test::KernelSweep sweep(std::erase(arguments, "--quick") > 0);
    const bool skipsCodebooks = std::erase(arguments, "--no-codebooks") > 0;
    for (const quantlens::Format* format : quantlens::allFormats()) {
        const bool isWanted = arguments.empty() || std::ranges::count(arguments, format->name) > 0;
        if (hasKernels(*format) && isWanted && (!skipsCodebooks || format->codebook.empty())) {
            sweep.run(*format);
        }
    }
    const test::Digests digests = test::computeDigests(quantlens::BlockOrder::InputBlockMajor);
    sweep.report("goldens", test::differenceFromPinned("goldens/digests.txt", test::digestsText(digests)));
    return sweep.finish();
}
