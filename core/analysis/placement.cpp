#include "core/analysis/placement.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace quantlens {
namespace {

/// Injection takes the first that leaves a tail.
constexpr std::array<std::int64_t, 15> kColumnTiles{32, 16, 8, 4, 2, 64, 128, 256, 48, 24, 12, 6, 3, 96, 512};
constexpr std::array<std::int64_t, 5> kRowTiles{2, 4, 8, 16, 32};

/// As a converter for rotary embeddings does it: within each head, the two halves are interleaved.
std::int64_t interleavedWithinHead(std::int64_t column, std::int64_t columns) {
    constexpr std::int64_t kHead = 64;
    const std::int64_t first = column - column % kHead;
    const std::int64_t half = (std::min(kHead, columns - first) + 1) / 2;
    return first + (column - first) / 2 + (column - first) % 2 * half;
}

/// The earliest end of whole tiles after which all of `count` lines are blank. It is `count` if there is none, or if
/// nothing at all was written.
template <class IsBlank>
std::int64_t endOfWrittenTiles(std::int64_t count, std::span<const std::int64_t> tiles, const IsBlank& isBlank) {
    std::int64_t firstBlank = count;
    while (firstBlank > 0 && isBlank(firstBlank - 1)) {
        --firstBlank;
    }
    std::int64_t end = count;
    for (const std::int64_t tile : tiles) {
        if (firstBlank > 0 && count - count % tile >= firstBlank) {
            end = std::min(end, count - count % tile);
        }
    }
    return end;
}

}  // namespace

Placement Placement::injected(OutputFaults faults, std::int64_t rows, std::int64_t columns) {
    Placement placement{faults, rows, columns};
    const auto* tile =
        std::ranges::find_if(kColumnTiles, [&](std::int64_t size) { return size < columns && columns % size != 0; });
    if (faults.tailUnwritten && tile != kColumnTiles.end()) {
        placement.writtenColumns -= columns % *tile;
    }
    placement.permutation.resize(faults.permuted ? columns : 0);
    for (std::int64_t column = 0; column < std::ssize(placement.permutation); ++column) {
        placement.permutation[column] = interleavedWithinHead(column, columns);
    }
    return placement;
}

std::optional<Placement> Placement::seenIn(std::span<const float> output, OutputFaults faults, std::int64_t rows,
                                           std::int64_t columns) {
    Placement placement{faults, rows, columns};
    if (!faults.tailUnwritten) {
        return placement;
    }
    // The last cell is in every tail, so it shows what the buffer was filled with.
    const float fill = output.back();
    const auto areBlank = [&](Cell first, Cell step, std::int64_t count) {
        for (std::int64_t i = 0; i < count; ++i) {
            const float value = output[placement.indexOf({first.row + i * step.row, first.column + i * step.column})];
            if (std::bit_cast<std::uint32_t>(value) != std::bit_cast<std::uint32_t>(fill)) {
                return false;
            }
        }
        return true;
    };
    placement.writtenColumns = endOfWrittenTiles(
        columns, kColumnTiles, [&](std::int64_t column) { return areBlank({0, column}, {1, 0}, rows); });
    placement.writtenRows =
        endOfWrittenTiles(rows, kRowTiles, [&](std::int64_t row) { return areBlank({row, 0}, {0, 1}, columns); });
    // One cell always equals itself, so it passes for a fill only if it looks like one.
    const std::int64_t fewestCells = fill == 0 || std::isnan(fill) ? 1 : 2;
    const std::int64_t unwritten = rows * columns - placement.writtenRows * placement.writtenColumns;
    return unwritten >= fewestCells ? std::optional(placement) : std::nullopt;
}

std::optional<Cell> Placement::sourceOf(std::int64_t index) const {
    const Cell cell = faults.transposed ? Cell{index % rows, index / rows} : Cell{index / columns, index % columns};
    if (cell.row >= writtenRows || cell.column >= writtenColumns) {
        return std::nullopt;
    }
    return Cell{sourceRow(cell.row), permutation.empty() ? cell.column : permutation[cell.column]};
}

}  // namespace quantlens
