#include "core/analysis/multiplier.h"

#include <algorithm>

#include "core/support/arithmetic.h"

#if defined(__x86_64__)
#define QUANTLENS_WIDEST_VECTORS [[gnu::target_clones("avx2", "default")]]
#else
#define QUANTLENS_WIDEST_VECTORS
#endif

namespace quantlens {
namespace {

/// Up to eight decoded weight rows.
struct LaneRows {
    const float* data;
    std::int64_t rowStride;
    std::int64_t inputStride;
    int count;
    std::int64_t in;
};

/// Some rows of a Multiplier's activation.
struct GroupedRows {
    const double* values;
    const ActivationGroup* groups;
    std::int64_t groupStride;
    std::int64_t count;
};

using FourDoubles [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;

[[gnu::always_inline]] inline void loadWeightTile(const LaneRows& rows, std::int64_t firstInput, WeightTile& tile) {
    const float* first = rows.data + firstInput * rows.inputStride;
    const std::int64_t inputs = std::min<std::int64_t>(kToleranceGroup, rows.in - firstInput);
    if (inputs == kToleranceGroup && rows.count == kProductLanes && rows.inputStride == 1) {
        const std::int64_t stride = rows.rowStride;
#pragma omp simd
        for (int i = 0; i < kToleranceGroup; ++i) {
#pragma GCC unroll 8
            for (int lane = 0; lane < kProductLanes; ++lane) {
                tile[i][lane] = first[lane * stride + i];
            }
        }
        return;
    }
    tile = {};
    for (std::int64_t i = 0; i < inputs; ++i) {
        for (int lane = 0; lane < rows.count; ++lane) {
            tile[i][lane] = first[lane * rows.rowStride + i * rows.inputStride];
        }
    }
}

template <int Rows>
[[gnu::always_inline]] inline void addTileProduct(const WeightTile& tile, const double* x, CellSums* sums) {
    struct {
        FourDoubles low;
        FourDoubles high;
    } totals[Rows] = {};  // NOLINT(modernize-avoid-c-arrays)
    for (int i = 0; i < kToleranceGroup; ++i) {
        const auto* weights = reinterpret_cast<const FourDoubles*>(tile[i].data());
#pragma GCC unroll 4
        for (int row = 0; row < Rows; ++row) {
            totals[row].low += weights[0] * x[row * kToleranceGroup + i];
            totals[row].high += weights[1] * x[row * kToleranceGroup + i];
        }
    }
#pragma GCC unroll 4
    for (int row = 0; row < Rows; ++row) {
        auto* value = reinterpret_cast<FourDoubles*>(sums[row].value.data());
        value[0] += totals[row].low;
        value[1] += totals[row].high;
    }
}

QUANTLENS_WIDEST_VECTORS void sumLaneRows(const GroupedRows& x, const LaneRows& weight, CellSums* sums) {
    alignas(64) WeightTile tile;
    for (std::int64_t group = 0; group * kToleranceGroup < weight.in; ++group) {
        loadWeightTile(weight, group * kToleranceGroup, tile);
        const double* values = x.values + group * x.groupStride * kToleranceGroup;
        std::int64_t row = 0;
        for (; row + 4 <= x.count; row += 4) {
            addTileProduct<4>(tile, values + row * kToleranceGroup, sums + row);
        }
        for (; row < x.count; ++row) {
            addTileProduct<1>(tile, values + row * kToleranceGroup, sums + row);
        }
        const WeightGroups summary(tile);
        for (row = 0; row < x.count; ++row) {
            sums[row].add(x.groups[group * x.groupStride + row], summary);
        }
    }
}

Product blankProduct(std::int64_t rows, std::int64_t columns) {
    throwIfTooManyCells(rows, columns);
    const std::int64_t cells = rows * columns;
    Product product{rows, columns, std::vector<double>(cells)};
    for (std::vector<float>& table : product.toleranceTables) {
        table.resize(cells);
    }
    return product;
}

void storeCells(const CellSums& sums, const LaneRows& weight, Cell first, Product& product) {
    for (int lane = 0; lane < weight.count; ++lane) {
        const std::int64_t index = product.indexOf(first) + lane;
        product.values[index] = sums.value[lane];
        const std::array tolerances = sums.tolerances(lane, weight.in);
        for (std::size_t arithmetic = 0; arithmetic < tolerances.size(); ++arithmetic) {
            product.toleranceTables[arithmetic][index] = tolerances[arithmetic];
        }
    }
}

}  // namespace

Multiplier::Multiplier(const TensorView& x, Parallelism parallelism)
    : rows_(x.rows()),
      in_(x.columns()),
      values_(Bytes::allocate(rows_ * roundUp(in_, kToleranceGroup) * std::int64_t{sizeof(double)})),
      groups_(rows_ * ceilDiv(in_, kToleranceGroup)) {
    Progress quiet(parallelism.progress);
    parallelFor(rows_, {parallelism.threads, &quiet}, [&](std::int64_t row) {
        std::vector<float> values(roundUp(in_, kToleranceGroup));
        x.decodeRow(row, std::span(values).first(in_));
        const std::vector<ActivationGroup> groups = summarizeActivation(values);
        for (std::int64_t group = 0; group < std::ssize(groups); ++group) {
            groups_[group * rows_ + row] = groups[group];
            std::copy_n(&values[group * kToleranceGroup], kToleranceGroup,
                        &values_.as<double>()[(group * rows_ + row) * kToleranceGroup]);
        }
    });
}

Product Multiplier::times(const MisreadWeight& weight, std::int64_t firstRow, std::int64_t count,
                          Parallelism parallelism) const {
    // The sums of this many activation rows stay in the L1 cache.
    constexpr std::int64_t kRowsAtOnce = 32;
    const std::int64_t bandRows = weight.bandRows();
    Product product = blankProduct(rows_, count);
    parallelFor(ceilDiv(count, bandRows), parallelism, [&](std::int64_t task) {
        const std::int64_t top = task * bandRows;
        const std::int64_t height = std::min(bandRows, count - top);
        const HeapBytes memory = Bytes::allocate(height * in_ * std::int64_t{sizeof(float)});
        weight.decodeBand(firstRow + top, memory.as<float>());
        const std::int64_t rowStride = weight.isTransposed() ? 1 : in_;
        for (std::int64_t row = 0; row < rows_; row += kRowsAtOnce) {
            const GroupedRows x{values_.as<double>().data() + row * kToleranceGroup, groups_.data() + row, rows_,
                                std::min(kRowsAtOnce, rows_ - row)};
            for (std::int64_t lane = 0; lane < height; lane += kProductLanes) {
                const LaneRows rows{memory.as<float>().data() + lane * rowStride, rowStride,
                                    weight.isTransposed() ? height : 1,
                                    static_cast<int>(std::min<std::int64_t>(kProductLanes, height - lane)), in_};
                std::array<CellSums, kRowsAtOnce> sums;
                sumLaneRows(x, rows, sums.data());
                for (std::int64_t i = 0; i < x.count; ++i) {
                    storeCells(sums[i], rows, {row + i, top + lane}, product);
                }
            }
            if (parallelism.progress != nullptr) {
                parallelism.progress->throwIfCancelled();
            }
        }
    });
    return product;
}

}  // namespace quantlens
