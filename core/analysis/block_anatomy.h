#pragma once

#include <bitset>
#include <span>
#include <string>
#include <vector>

#include "core/tensor/storage.h"

namespace quantlens {

/// Bit n of a block is bit n % 8 of byte n / 8.
using BlockBits = std::bitset<std::size_t{8} * kMaxBlockBytes>;

/// One number of one of a format's fields.
struct FieldItem {
    int field = 0;
    int item = 0;

    friend bool operator==(const FieldItem&, const FieldItem&) = default;
};

/// How one weight comes about, in symbols and with its numbers.
struct WeightFormula {
    /// Such as "d · (q[5] − 8)".
    std::string symbols;
    /// Such as "0.25 · (13 − 8)".
    std::string numbers;
};

/// Which bits of one block make which of its weights. It knows no format but from its description.
class BlockAnatomy {
public:
    /// Throws an Error if the block is outside the storage, or cannot be read.
    BlockAnatomy(const Storage& storage, BlockIndex block);

    [[nodiscard]] const Format& format() const { return *format_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
    [[nodiscard]] std::span<const float> weights() const { return weights_; }

    [[nodiscard]] BlockBits bitsOf(FieldItem item) const;
    /// More than one where digits share a byte, and none for a spare bit.
    [[nodiscard]] const std::vector<FieldItem>& itemsAt(int bit) const { return itemsByBit_[bit]; }
    [[nodiscard]] std::vector<FieldItem> itemsOfWeight(int element) const;
    /// Of an item of signs, only the weight's own bit counts.
    [[nodiscard]] const BlockBits& bitsOfWeight(int element) const { return bitsByWeight_[element]; }

    /// Such as "d" or "scale[3]".
    [[nodiscard]] std::string nameOf(FieldItem item) const;
    /// A float's value, or an integer as stored, before any zero point is taken off.
    [[nodiscard]] double valueOf(FieldItem item) const;
    /// Such as "q[5] = 13: qs, byte 7 bits 3–0 = 1101", with the most significant bits first.
    [[nodiscard]] std::string describe(FieldItem item) const;
    [[nodiscard]] WeightFormula formula(int element) const;

    [[nodiscard]] std::string toHex() const;
    [[nodiscard]] std::string toCArray() const;

private:
    [[nodiscard]] WeightFormula term(Role role, int element) const;
    [[nodiscard]] WeightFormula levelTerm(int element) const;

    const Format* format_;
    BlockIndex index_;
    std::vector<std::byte> bytes_;
    std::vector<float> weights_;
    std::vector<std::vector<FieldItem>> itemsByBit_;
    std::vector<BlockBits> bitsByWeight_;
};

}  // namespace quantlens
