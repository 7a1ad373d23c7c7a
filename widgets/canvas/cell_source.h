#pragma once

#include <QString>

#include <cstdint>
#include <span>

#include "core/analysis/ground_truth.h"
#include "core/support/progress.h"
#include "widgets/canvas/tiling.h"

namespace quantlens {

/// What a cell's number means, which decides its colour and how cells that share a pixel are reduced.
enum class CellScale : std::uint8_t {
    Index,      ///< A whole number below `indexCount`. A pixel shows one of its cells.
    Magnitude,  ///< From zero to the largest of all cells. A pixel shows its largest.
    Excess,     ///< An error as a multiple of its tolerance, so that more than 1 is wrong. A pixel shows its largest.
    Match,      ///< One of the `CellMatch` values. A pixel shows its largest.
};

enum class CellMatch : std::uint8_t { Right, Another, Unknown };

struct CellLayout {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    CellScale scale = CellScale::Magnitude;
    std::int64_t indexCount = 0;
    QString rowTitle;
    QString columnTitle;
    QString legendTitle;
    /// How many cells the last row is short of.
    std::int64_t missingAtEnd = 0;

    [[nodiscard]] std::int64_t lengthOf(std::int64_t row) const {
        return columns - (row == rows - 1 ? missingAtEnd : 0);
    }
    [[nodiscard]] bool holds(Cell cell) const {
        return cell.row >= 0 && cell.row < rows && cell.column >= 0 && cell.column < lengthOf(cell.row);
    }
};

/// A matrix of numbers that are worked out when they are wanted, so that a canvas never holds them all.
/// It does not change, and `read` and `overview` are called from other threads.
class CellSource {
public:
    explicit CellSource(CellLayout layout) : layout_(std::move(layout)) {}
    virtual ~CellSource() = default;

    [[nodiscard]] const CellLayout& layout() const { return layout_; }
    /// Consecutive cells of one row, with zero for missing ones. Their signs are ignored.
    virtual void read(Cell first, std::span<float> values) const = 0;
    /// The largest magnitude in each tile of `overviewTiling`. It reads every cell.
    [[nodiscard]] virtual ReducedCells overview(const Progress& progress) const;
    /// A few characters for a cell that is large enough.
    [[nodiscard]] virtual QString label(Cell cell) const = 0;
    /// One line for the cell under the pointer or the selected one.
    [[nodiscard]] virtual QString describe(Cell cell) const = 0;

private:
    CellLayout layout_;
};

}  // namespace quantlens
