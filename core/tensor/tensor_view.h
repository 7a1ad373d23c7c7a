#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "core/support/parallel.h"
#include "core/tensor/shape.h"
#include "core/tensor/storage.h"

namespace quantlens {

/// Shape, format, layout and storage. Strides and the offset count weights in canonical order, and the storage turns
/// those into bytes, so every view is right in every block order. Copying a view allocates nothing.
/// A request that the view cannot meet throws an Error.
class TensorView {
public:
    TensorView() = default;
    /// All of `bytes`, which hold `shape.rows()` rows of blocks in `order`.
    TensorView(Bytes bytes, const Format& format, const Shape& shape, BlockOrder order = BlockOrder::Canonical);

    /// A float32 view of the caller's memory.
    static TensorView borrow(std::span<const float> values, const Shape& shape);
    /// A float32 view that owns a copy of the values.
    static TensorView copyOf(std::span<const float> values, const Shape& shape);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] int rank() const { return shape_.rank(); }
    [[nodiscard]] std::int64_t rows() const { return shape_.rows(); }
    [[nodiscard]] std::int64_t columns() const { return shape_.columns(); }
    [[nodiscard]] const Format& format() const { return storage_.format(); }
    [[nodiscard]] BlockOrder order() const { return storage_.order(); }
    [[nodiscard]] const Storage& storage() const { return storage_; }
    [[nodiscard]] std::int64_t stride(int axis) const { return strides_[axis]; }
    [[nodiscard]] std::int64_t offset() const { return offset_; }

    /// Whether the elements are consecutive in canonical order.
    [[nodiscard]] bool isContiguous() const;
    /// Whether the view is exactly its storage's matrix, so that the storage's grid and bytes are the view's.
    [[nodiscard]] bool coversStorage() const;
    /// The elements in place, if they are contiguous, aligned float32 with an address. Otherwise empty.
    [[nodiscard]] std::span<const float> floats() const;

    [[nodiscard]] float get(std::span<const std::int64_t> index) const;
    [[nodiscard]] float get(std::initializer_list<std::int64_t> index) const {
        return get(std::span(index.begin(), index.size()));
    }
    /// Decodes part of one row, on this thread. Rows are counted through all outer dimensions.
    void decodeRow(std::int64_t row, std::span<float> values, std::int64_t firstColumn = 0) const;
    /// Decodes `values.size() / columns()` rows, on this thread.
    void decodeRows(std::int64_t firstRow, std::span<float> values) const;
    /// Decodes everything, row-major.
    void decode(std::span<float> values, Parallelism parallelism = {}) const;
    [[nodiscard]] std::vector<float> decode() const;

    /// Swaps the two innermost dimensions.
    [[nodiscard]] TensorView transpose() const;
    [[nodiscard]] TensorView transpose(int firstAxis, int secondAxis) const;
    /// Needs a contiguous view.
    [[nodiscard]] TensorView reshape(const Shape& shape) const;
    [[nodiscard]] TensorView narrow(int axis, std::int64_t first, std::int64_t count) const;
    /// Every `interval`-th index along an axis.
    [[nodiscard]] TensorView step(int axis, std::int64_t interval) const;
    /// As `[rows, columns]`, unless the outer dimensions have no common stride.
    [[nodiscard]] std::optional<TensorView> asMatrix() const;
    /// The same view of an identical copy of the storage's bytes.
    [[nodiscard]] TensorView withBytes(Bytes bytes) const;
    /// The same view of those bytes in another kind of storage. See `Bytes::as`.
    [[nodiscard]] TensorView storedAs(StorageKind kind) const { return withBytes(storage_.bytes().as(kind)); }

    /// The same values with their blocks in `order`. It is free if they already are, or if the format is dense.
    /// Otherwise it copies the storage's rows that the view touches to the heap.
    [[nodiscard]] TensorView prepack(BlockOrder order, Parallelism parallelism = {}) const;
    /// The same, into the caller's memory of `touchedBytes()`, which the result borrows.
    [[nodiscard]] TensorView prepack(BlockOrder order, std::span<std::byte> memory, Parallelism parallelism = {}) const;
    /// The size of the storage's rows that the view touches.
    [[nodiscard]] std::int64_t touchedBytes() const;

private:
    struct RowRange {
        std::int64_t first;
        std::int64_t count;
    };
    [[nodiscard]] RowRange touchedRows() const;
    [[nodiscard]] std::int64_t offsetOfRow(std::int64_t row) const;
    void checkAxis(int axis) const;
    void setContiguous(const Shape& shape);

    Storage storage_;
    Shape shape_{0};
    std::array<std::int64_t, kMaxRank> strides_{};
    std::int64_t offset_ = 0;
};

}  // namespace quantlens
