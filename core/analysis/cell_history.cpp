#include "core/analysis/cell_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/misreading.h"
#include "core/analysis/placement.h"
#include "core/support/arithmetic.h"

namespace quantlens {
namespace {

std::int64_t inputsPerStep(const Format& format) {
    return format.isPacked() ? format.blockSize : 32;
}

std::vector<float> activationRowOf(const GroundTruth& truth, std::int64_t row) {
    std::vector<float> values(truth.x.columns());
    truth.x.decodeRow(row, values);
    return values;
}

/// What each step adds to the product of `x` and the weights that lie `stride` apart.
std::vector<double> sharesOfSteps(std::span<const float> x, const float* weights, std::int64_t stride,
                                  std::int64_t step) {
    std::vector<double> shares(ceilDiv(std::ssize(x), step));
    for (std::int64_t first = 0; first < std::ssize(x); first += step) {
        double sum = 0;
        for (std::int64_t i = first; i < std::min(first + step, std::ssize(x)); ++i) {
            sum += static_cast<double>(x[i]) * weights[i * stride];
        }
        shares[first / step] = sum;
    }
    return shares;
}

std::vector<double> sharesOfCell(const GroundTruth& truth, const MisreadWeight& weight, Cell cell) {
    std::vector<float> weights(truth.weight.columns());
    weight.decodeBand(cell.column, weights);
    return sharesOfSteps(activationRowOf(truth, cell.row), weights.data(), 1, inputsPerStep(truth.weight.format()));
}

}  // namespace

CellHistory cellHistory(const GroundTruth& truth, Cell cell, const FaultSet& faults) {
    if (cell.row < 0 || cell.row >= truth.rows || cell.column < 0 || cell.column >= truth.columns) {
        throw Error(
            fmt::format("output ({}, {}) is outside [{}, {}]", cell.row, cell.column, truth.rows, truth.columns));
    }
    const Format& format = truth.weight.format();
    const Misreading misreading(format, faults);
    const MisreadWeight misread(truth.weight, misreading);
    const std::optional<Cell> source =
        Placement::injected(misreading.output, truth.rows, truth.columns).sourceOf(truth.indexOf(cell));
    const std::vector<double> shares = sharesOfCell(truth, MisreadWeight(truth.weight), cell);
    const std::vector<double> replayed =
        source ? sharesOfCell(truth, misread, *source) : std::vector<double>(shares.size());

    CellHistory history{cell};
    HistoryStep step;
    for (std::int64_t i = 0; i < std::ssize(shares); ++i) {
        const std::int64_t input = i * inputsPerStep(format);
        const BlockIndex block{cell.column, input / format.blockSize};
        const BlockIndex read = source ? misread.sourceOf(source->column, input) : block;
        step = {block,
                shares[i],
                step.runningSum + shares[i],
                replayed[i],
                step.replayedSum + replayed[i],
                read != block ? std::optional(read) : std::nullopt};
        history.steps.push_back(step);
    }
    return history;
}

std::vector<float> blockErrorShares(const GroundTruth& truth, std::int64_t row, const FaultSet& faults,
                                    Parallelism parallelism) {
    const MisreadWeight misread(truth.weight, Misreading(truth.weight.format(), faults));
    const std::vector<float> x = activationRowOf(truth, row);
    const std::int64_t in = std::ssize(x);
    const std::int64_t step = inputsPerStep(truth.weight.format());
    const std::int64_t stepsPerRow = ceilDiv(in, step);
    const std::int64_t bandRows = misread.bandRows();
    std::vector<float> errors(truth.columns * stepsPerRow);
    parallelFor(ceilDiv(truth.columns, bandRows), parallelism, [&](std::int64_t task) {
        const std::int64_t top = task * bandRows;
        const std::int64_t height = std::min(bandRows, truth.columns - top);
        std::vector<float> band(height * in);
        std::vector<float> right(in);
        misread.decodeBand(top, band);
        for (std::int64_t i = 0; i < height; ++i) {
            truth.weight.decodeRow(top + i, right);
            const std::vector<double> shares = sharesOfSteps(x, right.data(), 1, step);
            const std::vector<double> replayed = misread.isTransposed()
                                                     ? sharesOfSteps(x, band.data() + i, height, step)
                                                     : sharesOfSteps(x, band.data() + i * in, 1, step);
            for (std::int64_t j = 0; j < stepsPerRow; ++j) {
                errors[(top + i) * stepsPerRow + j] = static_cast<float>(std::abs(replayed[j] - shares[j]));
            }
        }
    });
    return errors;
}

}  // namespace quantlens
