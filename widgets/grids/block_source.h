#pragma once

#include <memory>

#include "widgets/grids/block_values.h"

namespace quantlens {

/// The cells of one block grid.
class BlockSource : public CellSource {
public:
    BlockSource(std::shared_ptr<const BlockValues> values, std::size_t grid);

    [[nodiscard]] const BlockPlacement& placement() const { return values_->placements[grid_]; }
    void read(Cell first, std::span<float> values) const override;
    [[nodiscard]] ReducedCells overview(const Progress& progress) const override;
    [[nodiscard]] QString label(Cell cell) const override;
    [[nodiscard]] QString describe(Cell cell) const override;

private:
    std::shared_ptr<const BlockValues> values_;
    std::size_t grid_;
};

}  // namespace quantlens
