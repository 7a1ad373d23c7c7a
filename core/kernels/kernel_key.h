#pragma once

#include <cstdint>
#include <string>

#include "core/format/format.h"
#include "core/support/names.h"
#include "core/tensor/block_grid.h"

namespace quantlens {

class TensorView;

enum class Operation : std::uint8_t { Matmul };

enum class LayoutClass : std::uint8_t {
    Contiguous,
    Strided,
    BlockedCanonical,
    BlockedInputBlockMajor,
    BlockedRowInterleaved
};

inline constexpr std::array<Named<LayoutClass>, 5> kLayoutClasses{{
    {LayoutClass::Contiguous, "contiguous"},
    {LayoutClass::Strided, "strided"},
    {LayoutClass::BlockedCanonical, "blocked canonical"},
    {LayoutClass::BlockedInputBlockMajor, "blocked input-block-major"},
    {LayoutClass::BlockedRowInterleaved, "blocked row-interleaved"},
}};

constexpr std::string_view nameOf(LayoutClass layout) {
    return nameIn(kLayoutClasses, layout);
}

struct OperandKey {
    const Format* format = nullptr;
    LayoutClass layout = LayoutClass::Contiguous;

    /// The key of a whole matrix in that order. A dense one is contiguous in every order.
    static OperandKey of(const Format& format, BlockOrder order = BlockOrder::Canonical);
    /// A view that is not consecutive whole rows of its storage is strided.
    static OperandKey of(const TensorView& view);

    /// Canonical unless the layout names another order.
    [[nodiscard]] BlockOrder order() const;
    /// Such as "Q4_K blocked canonical".
    [[nodiscard]] std::string toString() const;

    friend bool operator==(const OperandKey&, const OperandKey&) = default;
};

/// What a kernel is registered under, and what a call looks up.
struct KernelKey {
    Operation operation = Operation::Matmul;
    OperandKey activation;
    OperandKey weight;

    /// The key of a contiguous float32 activation times a whole weight.
    static KernelKey matmul(const Format& weightFormat, BlockOrder order);

    /// Such as "matmul(F32 contiguous, Q4_K blocked canonical)".
    [[nodiscard]] std::string toString() const;

    friend bool operator==(const KernelKey&, const KernelKey&) = default;
};

}  // namespace quantlens
