#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QTest>

#include "core/format/encode.h"
#include "core/format/table.h"
#include "core/kernels/kernel_call.h"
#include "tests/support/pinned_file.h"
#include "tests/support/suites.h"

namespace quantlens::test {

/// Writes docs/formats.md from the descriptions.
class FormatDocsTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view kIntroduction = R"(# Formats

<!-- Generated from core/format/descriptions. To refresh: QUANTLENS_UPDATE_PINNED=1 ./run test -R format_docs -->

The layouts, levels and codebooks are ggml's. Format names ignore case. Every block format works in each block order.
F64 and the integer types can be viewed and decoded, and the reference kernel multiplies them.

| Format | ggml type | Weights a block | Bytes a block | Bits a weight | Encoder | Kernels |
|---|---|---|---|---|---|---|
)";

    static constexpr std::string_view kNotes = R"(
## Encoding

The encoder fits each sub-block's scale and minimum by least squares, rounds them to their fields, and then gives each
weight its nearest level. It uses no importance matrix. Its bytes differ from those of ggml's quantizer, and decode the
same way. Like ggml, it never writes −128 in Q8_0, or the level +2 in Q2_0 and TQ2_0.

A weight beyond a block format's range saturates. NaN and infinity are refused, since no block can hold them.
F16 and BF16 round to nearest, ties to even, and keep NaN and infinity.

## Reading the tables

A field's items share a block's weights evenly: with 8 items in a block of 256, item i serves weights 32i to 32i + 31.
Bit n of a block is bit n mod 8 of byte n div 8, and an item's bits run upward from its first bit.
"Member" is the name in ggml's block struct.
)";

    static std::string storedAs(const Field& field) {
        static const std::map<Encoding, std::string_view> kWords{
            {Encoding::Unsigned, "unsigned"},
            {Encoding::Signed, "two's complement"},
            {Encoding::Base3, "base-3 digit"},
            {Encoding::EvenParity, "7 bits and an even parity bit"},
            {Encoding::F16, "f16"},
            {Encoding::E8M0, "E8M0: 2^(bits − 127)"},
            {Encoding::UE4M3, "unsigned E4M3 float"}};
        std::string text(kWords.at(field.encoding));
        if (field.multiplier != 1) {
            text += fmt::format(" × {}", field.multiplier);
        }
        if (field.bias != 0) {
            text += fmt::format(" {} {}", field.bias < 0 ? "−" : "+", std::abs(field.bias));
        }
        return text;
    }

    static std::string firstBitOf(const Slice& slice) {
        const std::string index = slice.firstItem == 0 ? "i" : fmt::format("(i − {})", slice.firstItem);
        std::string text = std::to_string(slice.firstBit);
        int faster = 1;
        for (const Step& step : slice.steps) {
            std::string digit = faster == 1 ? index : fmt::format("({} div {})", index, faster);
            faster *= step.count;
            if (faster < slice.itemCount()) {
                digit = fmt::format("({} mod {})", digit, step.count);
            }
            if (step.count > 1 && step.bits != 0) {
                text += step.bits == 1 ? fmt::format(" + {}", digit) : fmt::format(" + {}·{}", step.bits, digit);
            }
        }
        return text;
    }

    static std::string formulaOf(const Format& format) {
        const auto times = [&](Role role) {
            return format.has(role) ? fmt::format(" · {}", format.field(role).name) : "";
        };
        std::string level(format.field(Role::Code).name);
        level = format.codebook.empty() ? level : fmt::format("codebook[{}][j]", level);
        level = format.levels.empty() ? level : fmt::format("levels[{}]", level);
        level = format.has(Role::Signs) ? fmt::format("±{}", level) : level;
        level = format.has(Role::Shift) ? fmt::format("({} + {})", level, format.field(Role::Shift).name) : level;
        std::string text = format.factor == 1 ? "w = " : fmt::format("w = {} · ", format.factor);
        text += fmt::format("{}{} · {}", format.field(Role::Scale).name, times(Role::SubScale), level);
        if (format.has(Role::Minimum)) {
            text += fmt::format(" {} {}{}", format.minimumSign < 0 ? "−" : "+", format.field(Role::Minimum).name,
                                times(Role::SubMinimum));
        }
        return text;
    }

    static std::string span(int first, int count) {
        return count == 1 ? std::to_string(first) : fmt::format("{}–{}", first, first + count - 1);
    }

    static std::string sectionOf(const Format& format) {
        std::string text = fmt::format("\n## {}\n\n`{}`\n\n", format.name, formulaOf(format));
        if (!format.levels.empty()) {
            text += fmt::format("The levels are {}.\n",
                                fmt::join(std::vector<int>(format.levels.begin(), format.levels.end()), ", "));
            if (!format.codebook.empty()) {
                text +=
                    fmt::format("The codebook has {} entries of {} weights, and j is a weight's place in its entry.\n",
                                format.codebook.size(), format.blockSize / format.field(Role::Code).count);
            }
            text += format.has(Role::Signs) ? "Bit n of an item of `signs` negates the n-th of its eight weights.\n\n"
                                            : "\n";
        }
        text +=
            "| Field | Stored as | Items i | Bits of the item | Member | First bit in the block "
            "|\n|---|---|---|---|---|---|\n";
        for (const Field& field : format.fields) {
            for (const Slice& slice : field.slices) {
                if (slice.width == 0) {
                    continue;
                }
                const std::string bits =
                    field.encoding == Encoding::Base3
                        ? fmt::format("digit (i − {}) div {}", slice.firstItem, slice.steps[0].count)
                        : span(slice.shift, slice.width);
                text += fmt::format("| `{}` | {} | {} | {} | `{}` | {} |\n", field.name, storedAs(field),
                                    span(slice.firstItem, slice.itemCount()), bits, slice.name, firstBitOf(slice));
            }
        }
        if (format.field(Role::Code).encoding == Encoding::Base3) {
            text += "\nDigit n of a byte b is `((b · 3^n mod 256) · 3) div 256`.\n";
        }
        return text;
    }

private slots:
    void thePageIsCurrent() {
        std::string table;
        std::string sections;
        for (const Format* format : allFormats()) {
            table += fmt::format("| {} | {} | {} | {} | {} | {} | {} |\n", format->name, format->ggmlType,
                                 format->blockSize, format->blockBytes, 8.0 * format->blockBytes / format->blockSize,
                                 canEncode(*format) ? "yes" : "no", hasKernels(*format) ? "yes" : "reference");
            sections += format->isPacked() ? sectionOf(*format) : "";
        }
        const std::string difference =
            differenceFromPinned("docs/formats.md", fmt::format("{}{}{}{}", kIntroduction, table, kNotes, sections));
        QVERIFY2(difference.empty(), difference.c_str());
    }
};

QUANTLENS_TEST(FormatDocsTest)

}  // namespace quantlens::test

#include "format_docs_test.moc"
