// Diagnosis of a 4096 × 4096 weight and 32 rows, against the time of its ground truth. It fails above 10 times.
#include "core/analysis/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "core/format/table.h"
#include "tests/analysis/rounded_products.h"
#include "tests/support/random_tensors.h"

namespace quantlens::test {
namespace {

template <class Work>
double fastestMilliseconds(const Work& work) {
    double fastest = INFINITY;
    for (int repeat = 0; repeat < 3; ++repeat) {
        const auto start = std::chrono::steady_clock::now();
        work();
        fastest = std::min(fastest,
                           std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return fastest;
}

/// The worst ratio, or infinity if a diagnosis is wrong.
double measureDiagnosis(const Format& format) {
    const TensorView x = randomActivation({32, 4096});
    const TensorView rounded = throughInt8(x, 32);
    const TensorView weight = randomWeight(format, {4096, 4096});
    GroundTruth truth;
    const double truthTime = fastestMilliseconds([&] { truth = computeGroundTruth(x, weight); });
    fmt::print("{}: ground truth {:.1f} ms\n", format.name, truthTime);
    double worst = 0;
    const auto measure = [&](std::string_view label, const std::vector<float>& y, const FaultSet& expected) {
        Diagnosis diagnosis;
        const double time = fastestMilliseconds([&] { diagnosis = diagnose(truth, y); });
        const bool right = diagnosis.causes == expected;
        fmt::print("  {:6.1f} ms {:5.1f}x  {}{}\n", time, time / truthTime, label, right ? "" : "  WRONG");
        worst = std::max<double>(worst, right ? time / truthTime : INFINITY);
    };
    std::vector<float> y = exactProduct(rounded, weight);
    measure("correct", y, {});
    y[12345] += 1000;
    measure("one corrupt cell", y, {});
    for (const std::vector<std::string_view>& ids :
         std::vector<std::vector<std::string_view>>{{"canonical-read-as-input-block-major"},
                                                    {"nibbles-adjacent"},
                                                    {"outputs-permuted"},
                                                    {"nibbles-swapped", "output-tail-unwritten"},
                                                    {"nibbles-adjacent", "outputs-permuted"},
                                                    {"relayout-under-transposed-shape", "nibbles-adjacent"}}) {
        FaultSet faults;
        std::ranges::transform(ids, std::back_inserter(faults), [](std::string_view id) { return &faultNamed(id); });
        measure(idsOf(faults), replayFaults(faults, rounded, weight), faults);
    }
    return worst;
}

}  // namespace
}  // namespace quantlens::test

int main() {
    double worst = 0;
    for (const char* name : {"Q4_0", "Q4_K", "Q6_K"}) {
        worst = std::max(worst, quantlens::test::measureDiagnosis(quantlens::formatNamed(name)));
    }
    fmt::print("worst: {:.1f} times ground truth, with activations rounded to int8\n", worst);
    return worst <= 10 ? 0 : 1;
}
