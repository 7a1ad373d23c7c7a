#pragma once

#include "core/format/descriptions/codebook.h"
#include "core/format/descriptions/dense.h"
#include "core/format/descriptions/k_quants.h"
#include "core/format/descriptions/linear.h"
#include "core/format/descriptions/nonlinear.h"

namespace quantlens::describe {

/// The table of formats, for code that is compiled once for each of them. Other code asks `allFormats`.
inline constexpr std::array kTable{
    &kQ4_0,  &kQ4_1,    &kQ5_0,   &kQ5_1,  &kQ8_0,  &kQ1_0,  &kQ2_0,  &kQ2_K,  &kQ3_K,  &kQ4_K,    &kQ5_K,
    &kQ6_K,  &kIQ4_NL,  &kIQ4_XS, &kMXFP4, &kNVFP4, &kTQ1_0, &kTQ2_0, &kIQ1_S, &kIQ1_M, &kIQ2_XXS, &kIQ2_XS,
    &kIQ2_S, &kIQ3_XXS, &kIQ3_S,  &kF32,   &kF16,   &kBF16,  &kF64,   &kI8,    &kI16,   &kI32,     &kI64,
};

}  // namespace quantlens::describe
