#pragma once

#include "core/kernels/simd/avx512_vectors.h"

/// GCC 12's AMX intrinsics do not declare the memory that they read, so the optimiser drops stores to it. These do.
namespace quantlens::simd::amx {

/// Every register is used as 16 rows of 64 bytes, which lie next to each other in memory.
struct alignas(64) Register {
    Avx512::Words rows[16];
};

/// Configures the thread's registers, and frees them again so that context switches need not save them.
struct Session {
    Session() {
        struct alignas(64) Configuration {
            std::uint8_t palette = 1;
            std::uint8_t reserved[15] = {};
            std::uint16_t rowBytes[16] = {64, 64, 64, 64, 64, 64, 64, 64};
            std::uint8_t rows[16] = {16, 16, 16, 16, 16, 16, 16, 16};
        };
        static constexpr Configuration kConfiguration;
        asm volatile("ldtilecfg %0" : : "m"(kConfiguration));
    }
    ~Session() { asm volatile("tilerelease"); }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
};

template <int Target>
inline void loadRegister(const void* from) {
    asm volatile("tileloadd (%0,%1,1), %%tmm%c2" : : "r"(from), "r"(64L), "i"(Target) : "memory");
}

/// For data that is read once, and should not push the rest out of L1.
template <int Target>
inline void streamRegister(const void* from) {
    asm volatile("tileloaddt1 (%0,%1,1), %%tmm%c2" : : "r"(from), "r"(64L), "i"(Target) : "memory");
}

template <int Source>
inline void storeRegister(void* to) {
    asm volatile("tilestored %%tmm%c2, (%0,%1,1)" : : "r"(to), "r"(64L), "i"(Source) : "memory");
}

/// Sums[row][out] += Σ Inputs[row][2p + i] · Weights[p][out][i], from bf16 into float32.
template <int Sums, int Inputs, int Weights>
inline void multiply() {
    asm volatile("tdpbf16ps %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(Sums), "i"(Inputs), "i"(Weights));
}

/// The 16 values of `low` and then those of `high`, rounded to nearest even.
inline Avx512::Words toBf16(Avx512::Floats low, Avx512::Floats high) {
    Avx512::Words rounded;
    asm("vcvtne2ps2bf16 %1, %2, %0" : "=v"(rounded) : "v"(low), "v"(high));
    return rounded;
}

}  // namespace quantlens::simd::amx
