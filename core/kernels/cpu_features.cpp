#include "core/kernels/cpu_features.h"

#include <fmt/format.h>

#if defined(__x86_64__)
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstring>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

namespace quantlens {

#if defined(__x86_64__)

namespace {

/// EAX, EBX, ECX and EDX, or zeros if the CPU has no such leaf.
std::array<unsigned, 4> cpuidLeaf(unsigned leaf) {
    std::array<unsigned, 4> registers{};
    __get_cpuid_count(leaf, 0, registers.data(), &registers[1], &registers[2], &registers[3]);
    return registers;
}

bool mayUseAmx() {
    constexpr unsigned kAmxBf16AndTile = 1U << 22U | 1U << 24U;
    // ARCH_REQ_XCOMP_PERM and XFEATURE_XTILEDATA, which older kernel headers lack.
    constexpr int kRequestPermission = 0x1023;
    constexpr int kTileData = 18;
    return (cpuidLeaf(7)[3] & kAmxBf16AndTile) == kAmxBf16AndTile &&
           ::syscall(SYS_arch_prctl, kRequestPermission, kTileData) == 0;
}

}  // namespace

CpuFeatures detectCpuFeatures() {
    __builtin_cpu_init();
    CpuFeatures cpu;
    cpu.avx2.isPresent =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && (cpuidLeaf(1)[2] & bit_F16C) != 0;
    cpu.avx512.isPresent = cpu.avx2.isPresent && __builtin_cpu_supports("avx512f") &&
                           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                           __builtin_cpu_supports("avx512vl");
    cpu.avx512Vnni.isPresent = cpu.avx512.isPresent && __builtin_cpu_supports("avx512vnni");
    cpu.amx.isPresent = cpu.avx512.isPresent && __builtin_cpu_supports("avx512bf16") && mayUseAmx();
    return cpu;
}

std::string cpuName() {
    const std::array leaves{cpuidLeaf(0x80000002), cpuidLeaf(0x80000003), cpuidLeaf(0x80000004),
                            std::array<unsigned, 4>{}};
    std::string brand(reinterpret_cast<const char*>(leaves.data()));
    brand.erase(brand.find_last_not_of(' ') + 1);
    const unsigned signature = cpuidLeaf(1)[0];
    const unsigned family = (signature >> 8U & 0xFU) + (signature >> 20U & 0xFFU);
    const unsigned model = (signature >> 4U & 0xFU) | (signature >> 12U & 0xF0U);
    return fmt::format("{} (family {}, model {})", brand, family, model);
}

#else

CpuFeatures detectCpuFeatures() {
    CpuFeatures cpu;
#if defined(__aarch64__)

    cpu.neonDot.isPresent = (::getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#endif
    return cpu;
}

std::string cpuName() {
    return detectCpuFeatures().neonDot.isPresent ? "Arm64 with dot product" : "unknown CPU";
}

#endif

}  // namespace quantlens
