#pragma once

#include "core/format/builders.h"

/// Formats of 256 weights whose sub-blocks have quantized scales of their own. The layouts are ggml's.
namespace quantlens::describe {

/// Eight 6-bit numbers of Q4_K and Q5_K. The first four are whole in four bytes, whose spare top bits complete the
/// nibbles of the last four.
constexpr Field sixBitField(std::string_view name, Role role, int firstByte, int nibbleBit) {
    return {name,
            role,
            Encoding::Unsigned,
            8,
            {{{"scales", byte(firstByte), 6, {{{4, 8}}}},
              {"scales", byte(12) + nibbleBit, 4, {{{4, 8}}}, 0, 4},
              {"scales", byte(firstByte) + 6, 2, {{{4, 8}}}, 4, 4}}}};
}

constexpr Format withSixBitScales(std::string_view name, int ggmlType, int blockBytes, Field codeField) {
    return {.name = name,
            .ggmlType = ggmlType,
            .blockSize = 256,
            .blockBytes = blockBytes,
            .fields = {halfScale(0), halfMinimum("dmin", 2), sixBitField("scale", Role::SubScale, 4, 0),
                       sixBitField("min", Role::SubMinimum, 8, 4), codeField},
            .minimumSign = -1.0F};
}

inline constexpr Format kQ2_K{
    .name = "Q2_K",
    .ggmlType = 10,
    .blockSize = 256,
    .blockBytes = 84,
    .fields = {halfScale(80), halfMinimum("dmin", 82),
               integers("scale", Role::SubScale, 0, {"scales", 0, 4, {{{16, 8}}}}),
               integers("min", Role::SubMinimum, 0, {"scales", 4, 4, {{{16, 8}}}}),
               codes(0, plane("qs", 16, 2, 32, 256))},
    .minimumSign = -1.0F,
};

inline constexpr Format kQ3_K{
    "Q3_K",
    11,
    256,
    110,
    {halfScale(108),
     integers("scale", Role::SubScale, -32, plane("scales", 96, 4, 8, 16), plane("scales", 104, 2, 4, 16, 4)),
     codes(-4, plane("qs", 32, 2, 32, 256), plane("hmask", 0, 1, 32, 256, 2))}};

inline constexpr Format kQ4_K = withSixBitScales("Q4_K", 12, 144, codes(0, plane("qs", 16, 4, 32, 256)));

inline constexpr Format kQ5_K =
    withSixBitScales("Q5_K", 13, 176, codes(0, plane("qs", 48, 4, 32, 256), plane("qh", 16, 1, 32, 256, 4)));

inline constexpr Format kQ6_K{
    "Q6_K",
    14,
    256,
    210,
    {halfScale(208), encodedAs(Encoding::Signed, integers("scale", Role::SubScale, 0, plane("scales", 192, 8, 16, 16))),
     codes(-32, plane("ql", 0, 4, 64, 256), plane("qh", 128, 2, 32, 256, 4))}};

}  // namespace quantlens::describe
