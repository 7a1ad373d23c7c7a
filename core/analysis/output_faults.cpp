#include "core/analysis/output_faults.h"

#include <algorithm>
#include <array>

namespace quantlens {
namespace {

/// Injection takes the first that leaves a tail.
constexpr std::array<std::int64_t, 15> kUsualTiles{32, 16, 8, 4, 2, 64, 128, 256, 48, 24, 12, 6, 3, 96, 512};

std::int64_t outputsInWholeTiles(std::int64_t count) {
    const auto* tile =
        std::ranges::find_if(kUsualTiles, [&](std::int64_t size) { return size < count && count % size != 0; });
    return tile == kUsualTiles.end() ? count : count - count % *tile;
}

/// As a rotary embedding's converter does it: within each head, the two halves are interleaved.
std::int64_t interleavedWithinHead(std::int64_t column, std::int64_t columns) {
    constexpr std::int64_t kHead = 64;
    const std::int64_t first = column - column % kHead;
    const std::int64_t half = (std::min(kHead, columns - first) + 1) / 2;
    return first + (column - first) / 2 + (column - first) % 2 * half;
}

}  // namespace

bool endsOnWholeTile(std::int64_t written, std::int64_t count) {
    return written > 0 && written < count &&
           std::ranges::any_of(kUsualTiles, [&](std::int64_t tile) { return written == count - count % tile; });
}

InjectedOutput::InjectedOutput(OutputFaults faults, std::int64_t rows, std::int64_t columns)
    : faults_(faults),
      rows_(rows),
      columns_(columns),
      written_(faults.tailUnwritten ? outputsInWholeTiles(columns) : columns) {}

std::optional<Cell> InjectedOutput::sourceOf(Cell cell) const {
    if (faults_.transposed) {
        const std::int64_t index = cell.row * columns_ + cell.column;
        cell = {index % rows_, index / rows_};
    }
    if (cell.column >= written_) {
        return std::nullopt;
    }
    return Cell{faults_.firstRowReused ? 0 : cell.row,
                faults_.permuted ? interleavedWithinHead(cell.column, columns_) : cell.column};
}

}  // namespace quantlens
