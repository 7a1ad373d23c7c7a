#include "widgets/canvas/cell_source.h"

#include "widgets/canvas/reduction.h"

namespace quantlens {

ReducedCells CellSource::overview(const Progress& progress) const {
    return largestOfTiles(*this, overviewTiling(layout_), progress);
}

}  // namespace quantlens
