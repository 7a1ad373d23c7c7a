#pragma once

#include <string>

namespace quantlens {

struct CpuFeature {
    const char* name;
    bool isPresent = false;
};

/// What both this CPU and the operating system allow.
struct CpuFeatures {
    CpuFeature avx2{"AVX2, FMA and F16C"};
    CpuFeature avx512{"AVX-512 F, BW, DQ and VL"};
    CpuFeature avx512Vnni{"AVX-512 VNNI"};
    CpuFeature amx{"AMX-BF16"};

    CpuFeature neonDot{"NEON dot product"};
};

/// Also asks Linux for permission to use AMX. Being refused only makes AMX absent.
CpuFeatures detectCpuFeatures();

/// Such as "AMD EPYC (family 25, model 1)".
std::string cpuName();

}  // namespace quantlens
