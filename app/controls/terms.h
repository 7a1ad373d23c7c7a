#pragma once

/// Definitions that more than one panel shows as a tooltip.
namespace quantlens::terms {

inline constexpr const char* kOrder =
    "Block order: where each block of the weight lies in memory. Canonical order, which files hold, puts block (o, b) "
    "in slot o·B + b. Input-block-major puts it in slot b·N + o. Row-interleaved mixes the bytes of 16 rows. The "
    "weight is prepacked to this order once, before the run is timed.";
inline constexpr const char* kPrecision =
    "Precision: exact keeps float32 quality throughout. Fast lets a kernel round the activation to int8, or both "
    "operands to bf16.";
inline constexpr const char* kProvider =
    "Provider: a family of kernels for one instruction set. Best takes the fastest that this CPU can run. The "
    "reference kernel decodes every weight, so it is right for everything, and slow.";
inline constexpr const char* kThreads = "How many threads the kernel may use.";

}  // namespace quantlens::terms
