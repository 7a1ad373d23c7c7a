#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/kernels/kernel_call.h"

/// What each instruction set's translation unit exports. It is constant data, so that none of that unit's code runs
/// before the CPU has been asked whether it can run it.
namespace quantlens::simd {

struct TileCodec;

/// A function is null where the set has no such kernel.
struct FormatKernels {
    const Format* format = nullptr;
    KernelFunction exact = nullptr;
    KernelFunction fast = nullptr;
    ActivationRounding rounding{};
    /// For a set that builds on this one.
    const TileCodec* codec = nullptr;
};

struct InstructionSet {
    std::span<const FormatKernels> kernels;
    PeakLoop exactPeak = nullptr;
    PeakLoop fastPeak = nullptr;
    MemoryLoop readMemory = nullptr;
};

extern const InstructionSet kAvx2;
extern const InstructionSet kAvx512;
extern const InstructionSet kAmx;
extern const InstructionSet kNeon;

}  // namespace quantlens::simd
