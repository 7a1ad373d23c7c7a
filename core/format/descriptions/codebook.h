#pragma once

#include "core/format/builders.h"
#include "core/format/descriptions/codebook_entries.h"

/// Formats in which a code selects four or eight weights at once. The layouts are ggml's.
namespace quantlens::describe {

/// These formats store a sub-block's scale s to mean 2s + 1.
constexpr Field oddScales(Slice slice) {
    return stretched(2, integers("scale", Role::SubScale, 1, slice));
}

constexpr Field signs(Slice slice) {
    return encodedAs(slice.width == 7 ? Encoding::EvenParity : Encoding::Unsigned,
                     integers("signs", Role::Signs, 0, slice));
}

/// One bit that moves levels an eighth of their spacing up (clear) or down (set).
constexpr Field shifts(Slice slice) {
    return stretched(-2, integers("shift", Role::Shift, 1, slice));
}

constexpr Format withCodebook(Format format, std::span<const std::int8_t> levels,
                              std::span<const std::uint32_t> entries) {
    format.levels = levels;
    format.codebook = entries;
    return format;
}

inline constexpr Format kIQ1_S = withCodebook(
    {"IQ1_S",
     19,
     256,
     50,
     {halfScale(0), oddScales({"qh", byte(34) + 12, 3, {{{8, 16}}}}), shifts({"qh", byte(34) + 15, 1, {{{8, 16}}}}),
      codes(0, plane("qs", 2, 8, 32, 32), {"qh", byte(34), 3, {{{4, 3}, {8, 16}}}, 8})},
     0.125F},
    kIq1Levels, kIq1Entries);

/// IQ1_M has no room for a whole f16, and keeps it in the top nibbles of its four words of scales.
inline constexpr Field kScatteredScale{"d",
                                       Role::Scale,
                                       Encoding::F16,
                                       1,
                                       {{{"scales", byte(48) + 12, 4, {}, 0},
                                         {"scales", byte(50) + 12, 4, {}, 4},
                                         {"scales", byte(52) + 12, 4, {}, 8},
                                         {"scales", byte(54) + 12, 4, {}, 12}}}};

inline constexpr Format kIQ1_M =
    withCodebook({"IQ1_M",
                  29,
                  256,
                  56,
                  {kScatteredScale, oddScales({"scales", byte(48), 3, {{{4, 3}, {4, 16}}}}),
                   shifts({"qh", byte(32) + 3, 1, {{{32, 4}}}}),
                   codes(0, plane("qs", 0, 8, 32, 32), {"qh", byte(32), 3, {{{32, 4}}}, 8})},
                  0.125F},
                 kIq1Levels, kIq1Entries);

inline constexpr Format kIQ2_XXS =
    withCodebook({"IQ2_XXS",
                  16,
                  256,
                  66,
                  {halfScale(0), oddScales({"qs", byte(6) + 28, 4, {{{8, 64}}}}),
                   signs({"qs", byte(6), 7, {{{4, 7}, {8, 64}}}}), codes(0, {"qs", byte(2), 8, {{{4, 8}, {8, 64}}}})},
                  0.125F},
                 kIq2Levels, kIq2XxsEntries);

inline constexpr Format kIQ2_XS =
    withCodebook({"IQ2_XS",
                  17,
                  256,
                  74,
                  {halfScale(0), oddScales(plane("scales", 66, 4, 1, 16)), signs({"qs", byte(2) + 9, 7, {{{32, 16}}}}),
                   codes(0, {"qs", byte(2), 9, {{{32, 16}}}})},
                  0.125F},
                 kIq2Levels, kIq2XsEntries);

inline constexpr Format kIQ2_S =
    withCodebook({"IQ2_S",
                  22,
                  256,
                  82,
                  {halfScale(0), oddScales(plane("scales", 74, 4, 1, 16)), signs(plane("qs", 34, 8, 32, 32)),
                   codes(0, plane("qs", 2, 8, 32, 32), plane("qh", 66, 2, 1, 32, 8))},
                  0.125F},
                 kIq2Levels, kIq2SEntries);

inline constexpr Format kIQ3_XXS =
    withCodebook({"IQ3_XXS",
                  18,
                  256,
                  98,
                  {halfScale(0), oddScales({"qs", byte(66) + 28, 4, {{{8, 32}}}}),
                   signs({"qs", byte(66), 7, {{{4, 7}, {8, 32}}}}), codes(0, plane("qs", 2, 8, 64, 64))},
                  0.25F},
                 kIq3XxsLevels, kIq3XxsEntries);

inline constexpr Format kIQ3_S =
    withCodebook({"IQ3_S",
                  21,
                  256,
                  110,
                  {halfScale(0), oddScales(plane("scales", 106, 4, 1, 8)), signs(plane("signs", 74, 8, 32, 32)),
                   codes(0, plane("qs", 2, 8, 64, 64), plane("qh", 66, 1, 1, 64, 8))}},
                 kIq3SLevels, kIq3SEntries);

}  // namespace quantlens::describe
