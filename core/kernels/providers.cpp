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
    providers.push_back(makeSimdProvider("avx512", 20, simd::kAvx512, needing(cpu.avx512, Arithmetic::Float32),
                                         needing(cpu.avx512Vnni, Arithmetic::Int8)));
    // Decoding to bf16 costs as much as multiplying a dozen rows in int8, and a tile has 16 rows, used or not.
    constexpr std::int64_t kFewestAmxRows = 16;
    providers.push_back(makeSimdProvider("amx", 30, simd::kAmx, needing(cpu.amx, Arithmetic::Float32),
                                         needing(cpu.amx, Arithmetic::Bf16, kFewestAmxRows)));
#elif defined(__aarch64__)
    providers.push_back(makeSimdProvider("neon", 10, simd::kNeon, needing(cpu.neonDot, Arithmetic::Float32),
                                         needing(cpu.neonDot, Arithmetic::Int8)));
#endif
#if defined(QUANTLENS_HAS_GGML)
    providers.push_back(makeGgmlProvider());
#endif
    return providers;
}

}  // namespace

std::span<const Provider> allProviders() {
    static const std::vector<Provider> providers = makeProviders();
    return providers;
}

}  // namespace quantlens
