#include "core/analysis/block_anatomy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/format/decode.h"
#include "core/format/fields.h"

namespace quantlens {
namespace {

std::string anatomyNumber(double value) {
    if (std::isnan(value)) {
        return "NaN";
    }
    const std::string size = std::isinf(value) ? "Inf" : fmt::format("{:.6g}", std::abs(value));
    return value < 0 ? "−" + size : size;
}

std::string anatomyFactor(double value) {
    return value < 0 ? fmt::format("({})", anatomyNumber(value)) : anatomyNumber(value);
}

/// `stored · multiplier + bias`, without the parts that change nothing.
std::string withZeroPoint(const Field& field, const std::string& stored) {
    std::string scaled =
        field.multiplier == 1 ? stored : fmt::format("{} · {}", anatomyNumber(field.multiplier), stored);
    if (field.bias == 0) {
        return scaled;
    }
    return fmt::format("({} {} {})", scaled, field.bias < 0 ? "−" : "+", std::abs(field.bias));
}

WeightFormula joinTerms(const WeightFormula& left, std::string_view sign, const WeightFormula& right) {
    return {fmt::format("{} {} {}", left.symbols, sign, right.symbols),
            fmt::format("{} {} {}", left.numbers, sign, right.numbers)};
}

std::string placeOfBits(int first, int width) {
    const int last = first + width - 1;
    if (first % 8 == 0 && width % 8 == 0) {
        return width == 8 ? fmt::format("byte {}", first / 8) : fmt::format("bytes {}–{}", first / 8, last / 8);
    }
    if (width == 1) {
        return fmt::format("byte {} bit {}", first / 8, first % 8);
    }
    return first / 8 == last / 8
               ? fmt::format("byte {} bits {}–{}", first / 8, last % 8, first % 8)
               : fmt::format("byte {} bit {} to byte {} bit {}", first / 8, first % 8, last / 8, last % 8);
}

}  // namespace

BlockAnatomy::BlockAnatomy(const Storage& storage, BlockIndex block)
    : format_(&storage.format()),
      index_(block),
      bytes_(format_->blockBytes),
      weights_(format_->blockSize),
      itemsByBit_(8 * bytes_.size()),
      bitsByWeight_(weights_.size()) {
    storage.copyBlocks(block, bytes_);
    decodeBlocks(*format_, bytes_.data(), weights_);
    for (int index = 0; index < std::ssize(format_->fields); ++index) {
        const Field& field = format_->fields[index];
        for (int item = 0; item < field.count; ++item) {
            const BlockBits bits = bitsOf({index, item});
            const int served = format_->blockSize / field.count;
            int place = 0;
            for (int bit = 0; bit < std::ssize(itemsByBit_); ++bit) {
                if (!bits[bit]) {
                    continue;
                }
                itemsByBit_[bit].push_back({index, item});
                for (int weight = 0; weight < served; ++weight) {
                    // A weight past the stored signs takes the parity of them all.
                    if (field.role != Role::Signs || weight == place || weight >= field.width()) {
                        bitsByWeight_[item * served + weight].set(bit);
                    }
                }
                ++place;
            }
        }
    }
}

BlockBits BlockAnatomy::bitsOf(FieldItem item) const {
    BlockBits bits;
    for (const Slice& slice : format_->fields[item.field].slices) {
        for (int bit = 0; slice.holds(item.item) && bit < slice.width; ++bit) {
            bits.set(slice.bitOf(item.item) + bit);
        }
    }
    return bits;
}

std::vector<FieldItem> BlockAnatomy::itemsOfWeight(int element) const {
    std::vector<FieldItem> items;
    for (int index = 0; index < std::ssize(format_->fields); ++index) {
        if (const Field& field = format_->fields[index]; field.count > 0) {
            items.push_back({index, format_->itemOf(field, element)});
        }
    }
    return items;
}

std::string BlockAnatomy::nameOf(FieldItem item) const {
    const Field& field = format_->fields[item.field];
    return field.count == 1 ? std::string(field.name) : fmt::format("{}[{}]", field.name, item.item);
}

double BlockAnatomy::valueOf(FieldItem item) const {
    Field asStored = format_->fields[item.field];
    asStored.multiplier = 1;
    asStored.bias = 0;
    return itemValue(asStored, readItem(asStored, item.item, bytes_.data()));
}

std::string BlockAnatomy::describe(FieldItem item) const {
    const Field& field = format_->fields[item.field];
    const std::uint64_t stored = readItem(field, item.item, bytes_.data());
    std::vector<std::string> places;
    for (auto slice = field.slices.rbegin(); slice != field.slices.rend(); ++slice) {
        if (!slice->holds(item.item)) {
            continue;
        }
        const std::string member = slice->name == field.name ? "" : fmt::format("{}, ", slice->name);
        const std::string place = placeOfBits(slice->bitOf(item.item), slice->width);
        const std::uint64_t bits = (stored >> slice->shift) & (~std::uint64_t{0} >> (64 - slice->width));
        if (field.encoding == Encoding::Base3) {
            places.push_back(fmt::format("{}base-3 digit {} of {}", member, slice->digit(item.item, 1), place));
        } else if (slice->width % 8 == 0) {
            places.push_back(fmt::format("{}{} = 0x{:0{}x}", member, place, bits, slice->width / 4));
        } else {
            places.push_back(fmt::format("{}{} = {:0{}b}", member, place, bits, slice->width));
        }
    }
    return fmt::format("{} = {}: {}", nameOf(item), anatomyNumber(valueOf(item)), fmt::join(places, "; "));
}

WeightFormula BlockAnatomy::term(Role role, int element) const {
    const Field& field = format_->field(role);
    const FieldItem item{format_->indexOf(role), format_->itemOf(field, element)};
    return {withZeroPoint(field, nameOf(item)), withZeroPoint(field, anatomyFactor(valueOf(item)))};
}

WeightFormula BlockAnatomy::levelTerm(int element) const {
    const Format& format = *format_;
    WeightFormula code = term(Role::Code, element);
    if (format.levels.empty()) {
        return code;
    }
    const auto storedFor = [&](Role role) {
        return readItem(format.field(role), format.itemOf(format.field(role), element), bytes_.data());
    };
    const int place = element % (format.blockSize / format.field(Role::Code).count);
    const std::uint64_t digits =
        format.codebook.empty() ? storedFor(Role::Code) : format.codebook[storedFor(Role::Code)];
    WeightFormula level{format.codebook.empty() ? fmt::format("levels[{}]", code.symbols)
                                                : fmt::format("codebook[{}][{}]", code.symbols, place),
                        anatomyFactor(format.levels[(digits >> (4 * place)) & 0xFU])};
    if (format.has(Role::Signs)) {
        const auto signs = static_cast<unsigned>(itemValue(format.field(Role::Signs), storedFor(Role::Signs)));
        level = joinTerms({fmt::format("sign({}, bit {})", term(Role::Signs, element).symbols, element % 8),
                           anatomyFactor(((signs >> (element % 8)) & 1U) != 0 ? -1 : 1)},
                          "·", level);
    }
    if (format.has(Role::Shift)) {
        level = joinTerms(level, "+", term(Role::Shift, element));
        level = {fmt::format("({})", level.symbols), fmt::format("({})", level.numbers)};
    }
    return level;
}

WeightFormula BlockAnatomy::formula(int element) const {
    const Format& format = *format_;
    if (!format.isPacked()) {
        return {nameOf({}), anatomyNumber(valueOf({}))};
    }
    const auto product = [&](Role whole, Role part) {
        return format.has(part) ? joinTerms(term(whole, element), "·", term(part, element)) : term(whole, element);
    };
    WeightFormula sum = joinTerms(product(Role::Scale, Role::SubScale), "·", levelTerm(element));
    if (format.factor != 1) {
        sum = joinTerms({anatomyNumber(format.factor), anatomyNumber(format.factor)}, "·", sum);
    }
    if (format.has(Role::Minimum)) {
        sum = joinTerms(sum, format.minimumSign < 0 ? "−" : "+", product(Role::Minimum, Role::SubMinimum));
    }
    return sum;
}

std::string BlockAnatomy::toHex() const {
    return fmt::format("{:02x}", fmt::join(bytes_, " "));
}

std::string BlockAnatomy::toCArray() const {
    constexpr std::size_t kBytesPerLine = 16;
    std::string text = fmt::format("/* {} block ({}, {}) */\nstatic const unsigned char block[{}] = {{\n",
                                   format_->name, index_.row, index_.block, bytes_.size());
    for (std::size_t first = 0; first < bytes_.size(); first += kBytesPerLine) {
        const auto line = bytes().subspan(first, std::min(kBytesPerLine, bytes_.size() - first));
        text += fmt::format("    {:#04x},\n", fmt::join(line, ", "));
    }
    return text + "};\n";
}

}  // namespace quantlens
