#include "core/kernels/providers.h"

#include "core/kernels/cpu_features.h"
#include "core/kernels/instruction_sets.h"

namespace quantlens {
namespace {

/// `exact` and `fast` are what all of the provider's kernels of that precision have in common.
[[maybe_unused]] Provider makeSimdProvider(const char* name, int priority, const simd::InstructionSet& set,
                                           Kernel exact, Kernel fast) {
    Provider provider{.name = name, .priority = priority, .available = exact.available, .readMemory = set.readMemory};
    exact.peak = set.exactPeak;
    fast.peak = set.fastPeak;
    exact.taskSize = fast.taskSize = std::int64_t{1} << 29;
    for (const simd::FormatKernels& kernels : set.kernels) {
        exact.function = kernels.exact;
        fast.function = kernels.fast;
        fast.rounding = kernels.rounding;
        for (const Kernel* kernel : {&exact, &fast}) {
            if (kernel->function != nullptr) {
                provider.offer(*kernels.format, *kernel);
            }
        }
    }
    return provider;
}

std::vector<Provider> makeProviders() {
    std::vector<Provider> providers{makeScalarProvider()};
    [[maybe_unused]] const auto needing = [](const CpuFeature& feature, Arithmetic arithmetic,
                                             std::int64_t minRows = 1) {
        return Kernel{
            .arithmetic = arithmetic, .features = feature.name, .available = feature.isPresent, .minRows = minRows};
    };
    [[maybe_unused]] const CpuFeatures cpu = detectCpuFeatures();
#if defined(__x86_64__)
    providers.push_back(makeSimdProvider("avx2", 10, simd::kAvx2, needing(cpu.avx2, Arithmetic::Float32),
                                         needing(cpu.avx2, Arithmetic::Int8)));
#endif
    return providers;
}

}  // namespace

std::span<const Provider> allProviders() {
    static const std::vector<Provider> providers = makeProviders();
    return providers;
}

}  // namespace quantlens
