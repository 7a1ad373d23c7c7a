#pragma once

#include "core/format/builders.h"

namespace quantlens::describe {

constexpr Format dense(std::string_view name, int ggmlType, Encoding encoding, int bytes) {
    return {name, ggmlType, 1, bytes, {number("w", Role::Value, encoding, 0, 8 * bytes)}};
}

inline constexpr Format kF32 = dense("F32", 0, Encoding::F32, 4);
inline constexpr Format kF16 = dense("F16", 1, Encoding::F16, 2);
inline constexpr Format kBF16 = dense("BF16", 30, Encoding::BF16, 2);
inline constexpr Format kF64 = dense("F64", 28, Encoding::F64, 8);
inline constexpr Format kI8 = dense("I8", 24, Encoding::Signed, 1);
inline constexpr Format kI16 = dense("I16", 25, Encoding::Signed, 2);
inline constexpr Format kI32 = dense("I32", 26, Encoding::Signed, 4);
inline constexpr Format kI64 = dense("I64", 27, Encoding::Signed, 8);

}  // namespace quantlens::describe
