#pragma once

#include "core/format/builders.h"

/// Formats whose nibbles select one of sixteen unevenly spaced levels. The layouts and the levels are ggml's.
namespace quantlens::describe {

inline constexpr std::array<std::int8_t, 16> kIq4Levels{-127, -104, -83, -65, -49, -35, -22, -10,
                                                        1,    13,   25,  38,  53,  69,  89,  113};

/// Twice the E2M1 values, so that they are integers. The format's factor halves them again.
inline constexpr std::array<std::int8_t, 16> kFp4Levels{0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};

inline constexpr Format kIQ4_NL{
    .name = "IQ4_NL",
    .ggmlType = 20,
    .blockSize = 32,
    .blockBytes = 18,
    .fields = {halfScale(0), codes(0, plane("qs", 2, 4, 16, 32))},
    .levels = kIq4Levels,
};

inline constexpr Format kIQ4_XS{
    .name = "IQ4_XS",
    .ggmlType = 23,
    .blockSize = 256,
    .blockBytes = 136,
    .fields = {halfScale(0),
               integers("scale", Role::SubScale, -32, plane("scales_l", 4, 4, 1, 8), plane("scales_h", 2, 2, 1, 8, 4)),
               codes(0, plane("qs", 8, 4, 16, 256))},
    .levels = kIq4Levels,
};

inline constexpr Format kMXFP4{
    .name = "MXFP4",
    .ggmlType = 39,
    .blockSize = 32,
    .blockBytes = 17,
    .fields = {number("e", Role::Scale, Encoding::E8M0, 0, 8), codes(0, plane("qs", 1, 4, 16, 32))},
    .factor = 0.5F,
    .levels = kFp4Levels,
};

inline constexpr Format kNVFP4{
    .name = "NVFP4",
    .ggmlType = 40,
    .blockSize = 64,
    .blockBytes = 36,
    .fields = {Field{"d", Role::Scale, Encoding::UE4M3, 4, {{plane("d", 0, 8, 4, 4)}}},
               codes(0, plane("qs", 4, 4, 8, 64))},
    .factor = 0.5F,
    .levels = kFp4Levels,
};

}  // namespace quantlens::describe
