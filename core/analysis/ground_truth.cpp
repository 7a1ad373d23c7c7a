#include "core/analysis/ground_truth.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/multiplier.h"
#include "core/dispatch/matmul.h"

namespace quantlens {
namespace {

struct NonFiniteValue {
    std::int64_t column;
    std::string_view kind;
};

std::optional<NonFiniteValue> firstNonFiniteIn(const TensorView& tensor, std::int64_t row) {
    std::vector<float> values(tensor.columns());
    tensor.decodeRow(row, values);
    const auto found = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
    if (found == values.end()) {
        return std::nullopt;
    }
    return NonFiniteValue{found - values.begin(), std::isnan(*found) ? "NaN" : "infinity"};
}

std::optional<NonFiniteSource> findNonFiniteSource(const GroundTruth& truth) {
    const auto found = std::ranges::find_if_not(truth.values, isFiniteAsFloat);
    if (found == truth.values.end()) {
        return std::nullopt;
    }
    const Cell cell = truth.cellAt(found - truth.values.begin());
    if (const auto value = firstNonFiniteIn(truth.weight, cell.column)) {
        const BlockIndex block{cell.column, value->column / truth.weight.format().blockSize};
        return NonFiniteSource{block, fmt::format("{} ({}, {}) of the weight decodes to {}",
                                                  truth.weight.format().isPacked() ? "block" : "element", block.row,
                                                  block.block, value->kind)};
    }
    if (const auto value = firstNonFiniteIn(truth.x, cell.row)) {
        return NonFiniteSource{
            {}, fmt::format("element ({}, {}) of the activation is {}", cell.row, value->column, value->kind)};
    }
    return NonFiniteSource{{}, fmt::format("output ({}, {}) is {:.3g}, past float32", cell.row, cell.column, *found)};
}

}  // namespace

void throwIfTooManyCells(std::int64_t rows, std::int64_t columns) {
    const std::int64_t cells = Shape{rows, columns}.elementCount();
    // Linux grants more than it has and kills the process later. The output and a replay need as much again.
    if (cells * Product::kBytesPerCell > ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE) / 2) {
        throw Error(fmt::format("not enough memory for the ground truth of {} × {} outputs: use fewer activation rows",
                                rows, columns));
    }
}

GroundTruth computeGroundTruth(const TensorView& x, const TensorView& weight, Parallelism parallelism) {
    matmulShape(x.shape(), weight.shape());
    throwIfTooManyCells(x.rows(), weight.rows());
    GroundTruth truth{Multiplier(x, parallelism).times(MisreadWeight(weight), parallelism), x, weight};
    truth.nonFinite = findNonFiniteSource(truth);
    weight.storage().bytes().throwIfChanged();
    return truth;
}

}  // namespace quantlens
