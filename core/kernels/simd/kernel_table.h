#pragma once

#include <utility>

#include "core/format/descriptions.h"
#include "core/kernels/instruction_sets.h"
#include "core/kernels/simd/dense_loops.h"
#include "core/kernels/simd/exact_loops.h"
#include "core/kernels/simd/int8_loops.h"
#include "core/kernels/simd/peak_loops.h"

namespace quantlens::simd {

template <class V, const Format& F>
consteval FormatKernels kernelsOf() {
    if constexpr (F.isPacked()) {
        return {&F,
                exactKernel<V, F>,
                int8Kernel<V, F>,
                {int8Bytes<V>, roundToInt8<V, dotPlanOf<V>(F)>, restoreFromInt8<V>},
                &kCodec<V, F>};
    } else if constexpr (hasKernels(F)) {
        return {&F, denseKernel<V, F.fields[0].encoding>};
    } else {
        return {&F};
    }
}

/// Every loop for every format, compiled for one instruction set.
template <class V>
inline constexpr auto kKernelTable = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{kernelsOf<V, *describe::kTable[Index]>()...};
}(std::make_index_sequence<describe::kTable.size()>());

template <class V>
inline constexpr InstructionSet kInstructionSet{kKernelTable<V>, floatPeakLoop<V>, int8PeakLoop<V>, readMemory<V>};

}  // namespace quantlens::simd
