#pragma once

#include "core/format/format.h"

/// Shorthand for writing descriptions.
namespace quantlens::describe {

constexpr int byte(int offset) {
    return 8 * offset;
}

/// The commonest packing: `run` consecutive items lie in consecutive bytes, the next `run` lie `width` bits higher in
/// the same bytes, and so on until those bytes are full.
constexpr Slice plane(std::string_view name, int firstByte, int width, int run, int items, int shift = 0) {
    const int perByte = 8 / width;
    return {name, byte(firstByte), width, {{{run, 8}, {perByte, width}, {items / (run * perByte), byte(run)}}}, shift};
}

constexpr Field number(std::string_view name, Role role, Encoding encoding, int firstByte, int width) {
    return {name, role, encoding, 1, {{{name, byte(firstByte), width}}}};
}

constexpr Field halfScale(int firstByte) {
    return number("d", Role::Scale, Encoding::F16, firstByte, 16);
}

constexpr Field halfMinimum(std::string_view name, int firstByte) {
    return number(name, Role::Minimum, Encoding::F16, firstByte, 16);
}

/// Unsigned integers whose low bits are in `low` and whose high bits, if any, are in `high`.
constexpr Field integers(std::string_view name, Role role, int bias, Slice low, Slice high = {}) {
    return {name, role, Encoding::Unsigned, low.itemCount(), {{low, high}}, 1, bias};
}

constexpr Field codes(int bias, Slice low, Slice high = {}) {
    return integers("q", Role::Code, bias, low, high);
}

constexpr Field encodedAs(Encoding encoding, Field field) {
    field.encoding = encoding;
    return field;
}

/// Makes the field stand for `stored · multiplier + bias`.
constexpr Field stretched(int multiplier, Field field) {
    field.multiplier = multiplier;
    return field;
}

}  // namespace quantlens::describe
