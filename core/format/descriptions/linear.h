#pragma once

#include "core/format/builders.h"

/// Formats with one scale a block and evenly spaced levels. The layouts are ggml's.
namespace quantlens::describe {

inline constexpr Format kQ4_0{"Q4_0", 2, 32, 18, {halfScale(0), codes(-8, plane("qs", 2, 4, 16, 32))}};

inline constexpr Format kQ4_1{
    "Q4_1", 3, 32, 20, {halfScale(0), halfMinimum("m", 2), codes(0, plane("qs", 4, 4, 16, 32))}};

inline constexpr Format kQ5_0{
    "Q5_0", 6, 32, 22, {halfScale(0), codes(-16, plane("qs", 6, 4, 16, 32), plane("qh", 2, 1, 1, 32, 4))}};

inline constexpr Format kQ5_1{
    "Q5_1",
    7,
    32,
    24,
    {halfScale(0), halfMinimum("m", 2), codes(0, plane("qs", 8, 4, 16, 32), plane("qh", 4, 1, 1, 32, 4))}};

inline constexpr Format kQ8_0{
    "Q8_0", 8, 32, 34, {halfScale(0), encodedAs(Encoding::Signed, codes(0, plane("qs", 2, 8, 32, 32)))}};

inline constexpr Format kQ1_0{"Q1_0", 41, 128, 18, {halfScale(0), stretched(2, codes(-1, plane("qs", 2, 1, 1, 128)))}};

inline constexpr Format kQ2_0{"Q2_0", 42, 64, 18, {halfScale(0), codes(-1, plane("qs", 2, 2, 1, 64))}};

inline constexpr Field kBase3Codes{
    .name = "q",
    .role = Role::Code,
    .encoding = Encoding::Base3,
    .count = 256,
    .slices = {{{"qs", byte(0), 8, {{{32, 8}, {5, 0}}}},
                {"qs", byte(32), 8, {{{16, 8}, {5, 0}}}, 0, 160},
                {"qh", byte(48), 8, {{{4, 8}, {4, 0}}}, 0, 240}}},
    .bias = -1,
};

inline constexpr Format kTQ1_0{"TQ1_0", 34, 256, 54, {halfScale(52), kBase3Codes}};

inline constexpr Format kTQ2_0{"TQ2_0", 35, 256, 66, {halfScale(64), codes(-1, plane("qs", 0, 2, 32, 256))}};

}  // namespace quantlens::describe
