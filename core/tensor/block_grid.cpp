#include "core/tensor/block_grid.h"

#include <numeric>

namespace quantlens {

std::int64_t BlockGrid::blocksThatStay() const {
    return ordersCoincide() ? count() : 1 + std::gcd(rows - 1, blocksPerRow - 1);
}

}  // namespace quantlens
