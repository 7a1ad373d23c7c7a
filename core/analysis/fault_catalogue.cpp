#include <array>
#include <utility>

#include "core/analysis/fault.h"
#include "core/analysis/misreading.h"

// Every fault is one row of the table below. `explain` lists the names that its sentences may use.
namespace quantlens {
namespace {

// The steps of a kernel that a fault may replace.
constexpr unsigned kSlotArithmetic = 1U << 0U;
constexpr unsigned kWeightShape = 1U << 1U;
constexpr unsigned kCodeMeaning = 1U << 2U;
constexpr unsigned kHalfConversion = 1U << 3U;
constexpr unsigned kMinimumTerm = 1U << 4U;
constexpr unsigned kSubScaleReading = 1U << 5U;

bool isAnyFormat(const Format& /*format*/) {
    return true;
}

bool hasBlocks(const Format& format) {
    return format.isPacked();
}

bool hasNibbleRuns(const Format& format) {
    return format.isPacked() && format.field(Role::Code).slices[0].width == 4;
}

bool hasZeroPoint(const Format& format) {
    return format.isPacked() && format.field(Role::Code).bias < 0 && format.field(Role::Code).multiplier == 1;
}

bool hasHalfScale(const Format& format) {
    return format.isPacked() && format.field(Role::Scale).encoding == Encoding::F16;
}

Field& codesOf(Misreading& kernel) {
    return kernel.format.field(Role::Code);
}

void readNibblesSwapped(Misreading& kernel) {
    Slice& nibbles = codesOf(kernel).slices[0];
    nibbles.firstBit += 4;
    nibbles.steps[nibbles.steps[0].bits == 4 ? 0 : 1].bits = -4;
}

void readHalvesAsBf16(Misreading& kernel) {
    for (Field& field : kernel.format.fields) {
        if (field.encoding == Encoding::F16) {
            field.encoding = Encoding::BF16;
        }
    }
}

void useStoredCodes(Misreading& kernel) {
    kernel.ignoresScales = true;
    codesOf(kernel).bias = 0;
    codesOf(kernel).multiplier = 1;
    kernel.format.levels = {};
}

constexpr std::string_view kOrdersCoincide =
    "With one block a row or one output row, the two orders are the same bytes. Blocks that are all alike hide it too.";
constexpr std::string_view kConstantHidesOrder =
    "A constant activation sums a block's weights, whatever their order, and a constant weight has no order to get "
    "wrong.";
constexpr std::string_view kUniformDataIsNormal =
    "Test data from [−1, 1] gives normal scales. Trained weights are small, and their Q6_K scales are mostly "
    "subnormal.";
constexpr std::string_view kSubnormalRule =
    "An f16 with exponent bits 0 is ±mantissa · 2⁻²⁴, with no implicit leading 1. That is every scale below 6.1e-5.";

constexpr std::array kFaultCatalogue{
    Fault{.id = "canonical-read-as-input-block-major",
          .group = FaultGroup::OrderAndShape,
          .title = "Canonical bytes, read as input-block-major",
          .appliesTo = hasBlocks,
          .apply = [](Misreading& kernel) { kernel.assumedOrder = BlockOrder::InputBlockMajor; },
          .did = "The bytes are in canonical order, and the code read block (o, b) from slot b·N + o = b·{N} + o.",
          .should =
              "Read it from slot o·B + b = o·{B} + b, or prepack the weight to input-block-major order once, at load.",
          .hiddenBy = kOrdersCoincide,
          .replaces = kSlotArithmetic},
    Fault{.id = "input-block-major-read-as-canonical",
          .group = FaultGroup::OrderAndShape,
          .title = "Input-block-major bytes, read as canonical",
          .appliesTo = hasBlocks,
          .apply = [](Misreading& kernel) { kernel.storedOrder = BlockOrder::InputBlockMajor; },
          .did =
              "The bytes are in input-block-major order, and the code read block (o, b) from slot o·B + b = o·{B} + b.",
          .should = "Read it from slot b·N + o = b·{N} + o, or give this kernel the weight as the file holds it.",
          .hiddenBy = kOrdersCoincide,
          .replaces = kSlotArithmetic},
    Fault{.id = "relayout-under-transposed-shape",
          .group = FaultGroup::OrderAndShape,
          .title = "A relayout taken for a transpose",
          .appliesTo = hasBlocks,
          .apply =
              [](Misreading& kernel) {
                  kernel.storedOrder = BlockOrder::InputBlockMajor;
                  kernel.transposed = true;
              },
          .did = "The blocks were moved to input-block-major order, decoded in sequence to a flat array D, and read as "
                 "[K, N]: y[o] = Σ x[i]·D[i·{N} + o].",
          .should =
              "A relayout moves whole blocks, and is no transpose: weight (o, i) is D[((i / {S})·{N} + o)·{S} + i mod "
              "{S}]. Relayout only for a kernel that reads that order, and otherwise decode the weight where it lies.",
          .hiddenBy =
              "A test with the packed kernel registered never reaches the decoding path, and one output row or a "
              "constant weight hides it there too.",
          .replaces = kSlotArithmetic | kWeightShape},
    Fault{.id = "weight-transposed",
          .group = FaultGroup::OrderAndShape,
          .title = "GGUF's dimensions taken for [out, in]",
          .appliesTo = isAnyFormat,
          .apply = [](Misreading& kernel) { kernel.transposed = true; },
          .did = "The weights, decoded in sequence to a flat array D, were read as [K, N]: y[o] = Σ x[i]·D[i·{N} + o].",
          .should =
              "y[o] = Σ x[i]·D[o·{K} + i]. GGUF lists dimensions innermost first, so its [{K}, {N}] means {N} rows "
              "of {K} weights, and no bytes need to move.",
          .hiddenBy = "A square weight passes every shape check, and a symmetric one, such as the identity, gives the "
                      "right numbers too.",
          .replaces = kWeightShape},

    Fault{.id = "nibbles-adjacent",
          .group = FaultGroup::InsideBlock,
          .title = "A byte's nibbles taken for neighbours",
          .appliesTo = hasNibbleRuns,
          .apply =
              [](Misreading& kernel) {
                  std::swap(codesOf(kernel).slices[0].steps[0], codesOf(kernel).slices[0].steps[1]);
              },
          .did = "In each run of {run} nibble bytes, the code took byte j for elements 2j and 2j + 1.",
          .should = "Byte j holds element j in its low nibble, and element j + {run} in its high nibble.",
          .hiddenBy = kConstantHidesOrder},
    Fault{.id = "nibbles-swapped",
          .group = FaultGroup::InsideBlock,
          .title = "Low and high nibble exchanged",
          .appliesTo = hasNibbleRuns,
          .apply = readNibblesSwapped,
          .did = "The code took the high nibble of byte j for element j, and the low nibble for element j + {run}.",
          .should = "Element j is byte[j] & 0x0F, and element j + {run} is byte[j] >> 4.",
          .hiddenBy = kConstantHidesOrder},
    Fault{
        .id = "high-bits-dropped",
        .group = FaultGroup::InsideBlock,
        .title = "The codes' fifth and sixth bits ignored",
        .appliesTo = [](const Format& format) { return hasNibbleRuns(format) && format.field(Role::Code).width() > 4; },
        .apply = [](Misreading& kernel) { codesOf(kernel).slices[1] = {}; },
        .did = "The code used only the low four bits of each code, and ignored the bits in qh.",
        .should = "A {format} code has {bits} bits: q = nibble | (its bits of qh) << 4.",
        .hiddenBy = "Hand-made test blocks often leave qh zero, or use only codes below 16."},
    Fault{.id = "zero-point-missing",
          .group = FaultGroup::InsideBlock,
          .title = "The zero point not subtracted",
          .appliesTo = hasZeroPoint,
          .apply = [](Misreading& kernel) { codesOf(kernel).bias = 0; },
          .did = "The code used w = scale · q, and did not subtract {zero} from the code.",
          .should = "w = scale · (q − {zero}). In an integer kernel, subtract {zero} · Σx from each block's sum.",
          .hiddenBy =
              "The error is {zero} · scale · Σx a block, so an activation whose blocks sum to zero hides it, as "
              "does a test whose own encoder leaves the zero point out.",
          .replaces = kCodeMeaning},
    Fault{.id = "codes-twos-complement",
          .group = FaultGroup::InsideBlock,
          .title = "Offset codes read as signed",
          .appliesTo =
              [](const Format& format) {
                  return hasZeroPoint(format) &&
                         -2 * format.field(Role::Code).bias == 1 << format.field(Role::Code).width();
              },
          .apply =
              [](Misreading& kernel) {
                  codesOf(kernel).encoding = Encoding::Signed;
                  codesOf(kernel).bias = 0;
              },
          .did = "The code sign-extended each {bits}-bit code, so that 0 stood for 0 and {zero} for −{zero}.",
          .should =
              "Codes are unsigned with an offset: w = scale · (q − {zero}), so 0 stands for −{zero} and {zero} for 0.",
          .hiddenBy = "A round trip through the same code's encoder agrees with itself, and a zero block has scale 0.",
          .replaces = kCodeMeaning},
    Fault{
        .id = "offset-sign-flipped",
        .group = FaultGroup::InsideBlock,
        .title = "The minimum with the wrong sign",
        .appliesTo = [](const Format& format) { return format.has(Role::Minimum); },
        .apply = [](Misreading& kernel) { kernel.format.minimumSign = -kernel.format.minimumSign; },
        .did = "The code used w = scale · q {wrongSign} minimum.",
        .should = "In {format}, w = scale · q {sign} minimum. Q4_1 and Q5_1 add theirs, and the K formats subtract it.",
        .hiddenBy =
            "Weights that start at zero have no minimum, and an activation whose blocks sum to zero cancels it.",
        .replaces = kMinimumTerm},
    Fault{.id = "sub-scales-unsigned",
          .group = FaultGroup::InsideBlock,
          .title = "Signed sub-block scales read as unsigned",
          .appliesTo =
              [](const Format& format) {
                  return format.has(Role::SubScale) && format.field(Role::SubScale).encoding == Encoding::Signed;
              },
          .apply = [](Misreading& kernel) { kernel.format.field(Role::SubScale).encoding = Encoding::Unsigned; },
          .did = "The code read the sub-block scales as uint8, so each negative one became 256 larger.",
          .should = "They are int8: w[i] = d · (int8_t)scales[i / 16] · (q − {zero}). Plain char is unsigned on Arm.",
          .hiddenBy = "Hand-made blocks have positive scales, and plain char is signed on x86.",
          .replaces = kSubScaleReading},
    Fault{.id = "sub-scale-top-bits-dropped",
          .group = FaultGroup::InsideBlock,
          .title = "Scales 4 to 7 without their top bits",
          .appliesTo =
              [](const Format& format) {
                  return format.has(Role::SubMinimum) && format.field(Role::SubScale).slices[2].width > 0;
              },
          .apply =
              [](Misreading& kernel) {
                  kernel.format.field(Role::SubScale).slices[2] = {};
                  kernel.format.field(Role::SubMinimum).slices[2] = {};
              },
          .did = "The code read only the low four bits of the scales and minimums of sub-blocks 4 to 7.",
          .should = "For j ≥ 4, with s the 12 scale bytes: scale = (s[j + 4] & 15) | (s[j − 4] >> 6) << 4, and "
                    "min = (s[j + 4] >> 4) | (s[j] >> 6) << 4.",
          .hiddenBy = "Scales below 16 have no top bits, and the first 128 weights of each block are right anyway.",
          .replaces = kSubScaleReading},
    Fault{.id = "subnormal-scales-flushed",
          .group = FaultGroup::InsideBlock,
          .title = "Subnormal f16 scales read as zero",
          .appliesTo = hasHalfScale,
          .apply = [](Misreading& kernel) { kernel.subnormalFactor = 0; },
          .did = "The f16 conversion turned subnormal scales into zero, so those blocks added nothing.",
          .should = kSubnormalRule,
          .hiddenBy = kUniformDataIsNormal,
          .replaces = kHalfConversion},
    Fault{.id = "subnormal-scales-halved",
          .group = FaultGroup::InsideBlock,
          .title = "Subnormal f16 scales halved",
          .appliesTo = hasHalfScale,
          .apply = [](Misreading& kernel) { kernel.subnormalFactor = 0.5F; },
          .did = "The f16 conversion gave subnormal scales the exponent −15 and not −14, which halves them.",
          .should = kSubnormalRule,
          .hiddenBy = kUniformDataIsNormal,
          .replaces = kHalfConversion},
    Fault{
        .id = "scale-read-as-bf16",
        .group = FaultGroup::InsideBlock,
        .title = "f16 fields read as bf16",
        .appliesTo = hasHalfScale,
        .apply = readHalvesAsBf16,
        .did = "The code read each f16 field as bf16, by shifting its bits into the top of a float32.",
        .should = "They are IEEE half precision, with 5 exponent bits and 10 mantissa bits: (1 + m/1024) · 2^(e − 15).",
        .hiddenBy = "0 and 2 have the same bits in both types, and a round trip through the same code's encoder agrees "
                    "with itself.",
        .replaces = kHalfConversion},
    Fault{.id = "raw-codes",
          .group = FaultGroup::InsideBlock,
          .title = "Codes used as values",
          .appliesTo = [](const Format& format) { return format.isPacked() && format.codebook.empty(); },
          .apply = useStoredCodes,
          .did = "The code multiplied by the integer codes themselves, with no scale.",
          .should = "Decode first: weight i of a row is code i mod {S} of block i / {S}, under that block's scale.",
          .hiddenBy = "In hand-made Q8_0 blocks with scale 1, the codes are the values.",
          .replaces = kCodeMeaning | kHalfConversion | kMinimumTerm | kSubScaleReading,
          .applyVariant = [](Misreading& kernel) { kernel.ignoresScales = true; }},

    Fault{.id = "last-block-skipped",
          .group = FaultGroup::LoopsAndOutputs,
          .title = "Each row's last block left out",
          .appliesTo = hasBlocks,
          .apply = [](Misreading& kernel) { kernel.skipsLastBlock = true; },
          .did = "The code left out the last block of each row, which holds its last {S} inputs.",
          .should = "Loop over 0 ≤ b < B = K / {S} = {B}. A loop that takes several blocks at once needs a tail.",
          .hiddenBy =
              "An unrolled loop is right whenever B is a multiple of its step, and an activation that is padded "
              "with zeros hides the loss."},
    Fault{.id = "output-tail-unwritten",
          .group = FaultGroup::LoopsAndOutputs,
          .title = "Outputs after the last whole tile unwritten",
          .appliesTo = isAnyFormat,
          .apply = [](Misreading& kernel) { kernel.output.tailUnwritten = true; },
          .did = "The code wrote whole tiles of outputs, and left those after the last whole tile as they were.",
          .should = "After the tiles of T, compute the rest too: N − N mod T ≤ o < N = {N}, and likewise for the "
                    "activation's rows.",
          .hiddenBy = "Sizes that are powers of two are multiples of every usual tile, and have no tail."},
    Fault{.id = "first-activation-row-reused",
          .group = FaultGroup::LoopsAndOutputs,
          .title = "Activation row 0 used for every row",
          .appliesTo = isAnyFormat,
          .apply = [](Misreading& kernel) { kernel.output.firstRowReused = true; },
          .did = "The code computed every output row from activation row 0.",
          .should = "Row m starts at x + m·K = x + m·{K}.",
          .hiddenBy = "A decode step has one row, and the rows of a constant activation are all alike."},
    Fault{.id = "output-transposed",
          .group = FaultGroup::LoopsAndOutputs,
          .title = "The output written [N, M]",
          .appliesTo = isAnyFormat,
          .apply = [](Misreading& kernel) { kernel.output.transposed = true; },
          .did = "The code wrote output (m, o) to y[o·M + m], which makes the output [N, M].",
          .should = "Write it to y[m·N + o] = y[m·{N} + o].",
          .hiddenBy = "With one activation row, both are y[o]."},
    Fault{.id = "outputs-permuted",
          .group = FaultGroup::LoopsAndOutputs,
          .title = "The right outputs in another order",
          .appliesTo = isAnyFormat,
          .apply = [](Misreading& kernel) { kernel.output.permuted = true; },
          .did = "The values are right, and each row has them in the same other order.",
          .should =
              "Weight row o gives y[m·{N} + o]. Look at the order in which a tile's lanes are stored, and at whether "
              "a converter permuted the rows of attention heads.",
          .hiddenBy = "Sums, norms and histograms ignore order, and so does a weight whose rows are all alike."},
};

}  // namespace

std::span<const Fault> allFaults() {
    return kFaultCatalogue;
}

}  // namespace quantlens
