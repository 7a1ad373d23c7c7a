#include "core/kernels/simd/avx512_vectors.h"
#include "core/kernels/simd/kernel_table.h"

namespace quantlens::simd {

constinit const InstructionSet kAvx512 = kInstructionSet<Avx512>;

}  // namespace quantlens::simd
