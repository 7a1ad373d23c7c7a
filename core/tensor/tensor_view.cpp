#include "core/tensor/tensor_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/format/table.h"
#include "core/support/arithmetic.h"
#include "core/tensor/relayout.h"

namespace quantlens {

TensorView::TensorView(Bytes bytes, const Format& format, const Shape& shape, BlockOrder order)
    : storage_(std::move(bytes), format, shape.rows(), shape.columns(), order) {
    setContiguous(shape);
}

TensorView TensorView::borrow(std::span<const float> values, const Shape& shape) {
    return {Bytes::borrow(std::as_bytes(values)), float32Format(), shape};
}

TensorView TensorView::copyOf(std::span<const float> values, const Shape& shape) {
    return {Bytes::borrow(std::as_bytes(values)).as(StorageKind::Heap), float32Format(), shape};
}

void TensorView::setContiguous(const Shape& shape) {
    shape_ = shape;
    std::int64_t stride = 1;
    for (int axis = rank() - 1; axis >= 0; --axis) {
        strides_[axis] = stride;
        stride *= shape[axis];
    }
}

void TensorView::checkAxis(int axis) const {
    if (axis < 0 || axis >= rank()) {
        throw Error(fmt::format("a tensor of shape {} has no axis {}", shape_.toString(), axis));
    }
}

bool TensorView::isContiguous() const {
    std::int64_t expected = 1;
    for (int axis = rank() - 1; axis >= 0; --axis) {
        if (shape_[axis] > 1 && strides_[axis] != expected) {
            return shape_.elementCount() == 0;
        }
        expected *= shape_[axis];
    }
    return true;
}

bool TensorView::coversStorage() const {
    return isContiguous() && rows() == storage_.grid().rows && columns() == storage_.columns();
}

std::span<const float> TensorView::floats() const {
    const std::byte* data = storage_.bytes().data();
    if (&format() != &float32Format() || !isContiguous() || data == nullptr ||
        reinterpret_cast<std::uintptr_t>(data) % alignof(float) != 0) {
        return {};
    }
    return {reinterpret_cast<const float*>(data) + offset_, static_cast<std::size_t>(shape_.elementCount())};
}

float TensorView::get(std::span<const std::int64_t> index) const {
    std::int64_t element = offset_;
    bool inside = std::ssize(index) == rank();
    for (int axis = 0; inside && axis < rank(); ++axis) {
        inside = index[axis] >= 0 && index[axis] < shape_[axis];
        element += inside ? index[axis] * strides_[axis] : 0;
    }
    if (!inside) {
        throw Error(fmt::format("index [{}] is outside the shape {}", fmt::join(index, ", "), shape_.toString()));
    }
    float value = 0;
    storage_.decode(element, {&value, 1});
    return value;
}

std::int64_t TensorView::offsetOfRow(std::int64_t row) const {
    std::int64_t element = offset_;
    for (int axis = rank() - 2; axis >= 0; --axis) {
        element += row % shape_[axis] * strides_[axis];
        row /= shape_[axis];
    }
    return element;
}

void TensorView::decodeRow(std::int64_t row, std::span<float> values, std::int64_t firstColumn) const {
    if (row < 0 || row >= rows() || firstColumn < 0 || firstColumn + std::ssize(values) > columns()) {
        throw Error(fmt::format("{} values from ({}, {}) are outside the shape {}", values.size(), row, firstColumn,
                                shape_.toString()));
    }
    const std::int64_t stride = columns() > 1 ? strides_[rank() - 1] : 1;
    std::int64_t element = offsetOfRow(row) + firstColumn * stride;
    if (stride == 1) {
        storage_.decode(element, values);
        return;
    }
    // A short stride decodes a stretch and picks from it, which beats one call for each value.
    std::array<float, 1024> stretch;
    const std::int64_t picksAtOnce = stride <= 32 ? std::ssize(stretch) / stride : 1;
    while (!values.empty()) {
        const std::int64_t picks = std::min(picksAtOnce, std::ssize(values));
        storage_.decode(element, std::span(stretch).first((picks - 1) * stride + 1));
        for (std::int64_t i = 0; i < picks; ++i) {
            values[i] = stretch[i * stride];
        }
        values = values.subspan(picks);
        element += picks * stride;
    }
}

void TensorView::decodeRows(std::int64_t firstRow, std::span<float> values) const {
    const std::int64_t length = columns();
    const std::int64_t count = length == 0 ? 0 : std::ssize(values) / length;
    const bool isTransposed = rank() == 2 && strides_[0] == 1 && strides_[1] > 1 && count > 1;
    if (!isTransposed || firstRow < 0 || firstRow + count > rows()) {
        for (std::int64_t row = 0; row < count; ++row) {
            decodeRow(firstRow + row, values.subspan(row * length, length));
        }
        return;
    }
    // The storage runs down the columns, so decode it that way, and each block once.
    std::array<float, kMaxBlockSize> part;
    for (std::int64_t row = 0; row < count; row += kMaxBlockSize) {
        const std::int64_t height = std::min<std::int64_t>(kMaxBlockSize, count - row);
        for (std::int64_t column = 0; column < length; ++column) {
            storage_.decode(offset_ + column * strides_[1] + firstRow + row, std::span(part).first(height));
            for (std::int64_t i = 0; i < height; ++i) {
                values[(row + i) * length + column] = part[i];
            }
        }
    }
}

void TensorView::decode(std::span<float> values, Parallelism parallelism) const {
    if (std::ssize(values) != shape_.elementCount()) {
        throw Error(fmt::format("a tensor of shape {} does not decode to {} values", shape_.toString(), values.size()));
    }
    if (values.empty()) {
        return;
    }
    constexpr std::int64_t kValuesPerTask = 1 << 18;
    const std::int64_t rowsPerTask = ceilDiv(kValuesPerTask, columns());
    parallelFor(ceilDiv(rows(), rowsPerTask), parallelism, [&](std::int64_t task) {
        const std::int64_t first = task * rowsPerTask;
        decodeRows(first, values.subspan(first * columns(), std::min(rowsPerTask, rows() - first) * columns()));
    });
}

std::vector<float> TensorView::decode() const {
    std::vector<float> values(shape_.elementCount());
    decode(values);
    return values;
}

TensorView TensorView::transpose() const {
    return transpose(rank() - 1, rank() - 2);
}

TensorView TensorView::transpose(int firstAxis, int secondAxis) const {
    checkAxis(firstAxis);
    checkAxis(secondAxis);
    TensorView view = *this;
    view.shape_ = shape_.with(firstAxis, 1).with(secondAxis, shape_[firstAxis]).with(firstAxis, shape_[secondAxis]);
    std::swap(view.strides_[firstAxis], view.strides_[secondAxis]);
    return view;
}

TensorView TensorView::reshape(const Shape& shape) const {
    if (shape.elementCount() != shape_.elementCount() || !isContiguous()) {
        throw Error(fmt::format("a {} view of shape {} cannot be seen as {}", isContiguous() ? "contiguous" : "strided",
                                shape_.toString(), shape.toString()));
    }
    TensorView view = *this;
    view.setContiguous(shape);
    return view;
}

TensorView TensorView::narrow(int axis, std::int64_t first, std::int64_t count) const {
    checkAxis(axis);
    if (first < 0 || count < 0 || first > shape_[axis] - count) {
        throw Error(fmt::format("{} indices from {} are outside axis {} of {}", count, first, axis, shape_.toString()));
    }
    TensorView view = *this;
    view.shape_ = shape_.with(axis, count);
    view.offset_ += count > 0 ? first * strides_[axis] : 0;
    return view;
}

TensorView TensorView::step(int axis, std::int64_t interval) const {
    checkAxis(axis);
    if (interval < 1) {
        throw Error(fmt::format("a step is at least 1, not {}", interval));
    }
    interval = std::min(interval, std::max<std::int64_t>(shape_[axis], 1));
    TensorView view = *this;
    view.shape_ = shape_.with(axis, ceilDiv(shape_[axis], interval));
    view.strides_[axis] *= interval;
    return view;
}

std::optional<TensorView> TensorView::asMatrix() const {
    std::int64_t rowStride = columns();
    std::int64_t rowsInside = 1;
    for (int axis = rank() - 2; axis >= 0; --axis) {
        if (shape_[axis] <= 1) {
            continue;
        }
        if (rowsInside == 1) {
            rowStride = strides_[axis];
        } else if (strides_[axis] != rowStride * rowsInside) {
            return std::nullopt;
        }
        rowsInside *= shape_[axis];
    }
    TensorView view = *this;
    view.shape_ = {rows(), columns()};
    view.strides_ = {rowStride, rank() == 0 ? 1 : strides_[rank() - 1]};
    return view;
}

TensorView TensorView::withBytes(Bytes bytes) const {
    TensorView view = *this;
    view.storage_ = Storage(std::move(bytes), format(), storage_.grid().rows, storage_.columns(), order());
    return view;
}

TensorView::RowRange TensorView::touchedRows() const {
    if (shape_.elementCount() == 0) {
        return {0, 0};
    }
    std::int64_t last = offset_;
    for (int axis = 0; axis < rank(); ++axis) {
        last += (shape_[axis] - 1) * strides_[axis];
    }
    const std::int64_t first = offset_ / storage_.columns();
    return {first, last / storage_.columns() - first + 1};
}

std::int64_t TensorView::touchedBytes() const {
    return touchedRows().count * format().bytesFor(storage_.columns());
}

TensorView TensorView::prepack(BlockOrder order, Parallelism parallelism) const {
    if (order == this->order() || !format().isPacked()) {
        return *this;
    }
    const HeapBytes memory = Bytes::allocate(touchedBytes());
    return prepack(order, memory.writable, parallelism).withBytes(memory.bytes);
}

TensorView TensorView::prepack(BlockOrder order, std::span<std::byte> memory, Parallelism parallelism) const {
    if (order == this->order() || !format().isPacked()) {
        return *this;
    }
    const RowRange range = touchedRows();
    TensorView view = *this;
    view.storage_ = Storage(Bytes::borrow(memory), format(), range.count, storage_.columns(), order);
    view.offset_ -= range.first * storage_.columns();
    relayout(storage_, range.first, view.storage_.grid(), order, memory.data(), parallelism);
    return view;
}

}  // namespace quantlens
