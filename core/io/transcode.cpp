#include "core/io/transcode.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/format/encode.h"
#include "core/format/table.h"
#include "core/support/arithmetic.h"

namespace quantlens {
namespace {

/// Whole blocks of every format, and few enough that the slowest encoder answers a cancel at once.
constexpr std::int64_t kTranscodedPerTask = 1 << 14;

/// Where an element of the view is in its storage's canonical order.
std::int64_t storageElementOf(const TensorView& view, std::int64_t element) {
    std::int64_t position = view.offset();
    for (int axis = view.rank() - 1; axis >= 0; --axis) {
        position += element % view.shape()[axis] * view.stride(axis);
        element /= view.shape()[axis];
    }
    return position;
}

void copyRowPart(const TensorView& source, std::int64_t element, std::span<std::byte> blocks) {
    const Storage& storage = source.storage();
    const Format& format = source.format();
    const std::int64_t stride = source.columns() > 1 ? source.stride(source.rank() - 1) : 1;
    std::int64_t position = storageElementOf(source, element);
    if (format.isPacked() && (stride != 1 || position % format.blockSize != 0)) {
        throw Error(fmt::format("a view that cuts across blocks cannot be saved as {}", format.name));
    }
    while (!blocks.empty()) {
        const std::int64_t column = position % storage.columns();
        const std::int64_t size =
            stride == 1 ? std::min(std::ssize(blocks), format.bytesFor(storage.columns() - column)) : format.blockBytes;
        storage.copyBlocks({position / storage.columns(), column / format.blockSize}, blocks.first(size));
        blocks = blocks.subspan(size);
        position += size / format.blockBytes * format.blockSize * stride;
    }
}

void transcodeRowPart(const TensorView& source, const Format& format, std::int64_t element, std::int64_t count,
                      std::span<std::byte> blocks) {
    if (&format == &source.format()) {
        copyRowPart(source, element, blocks);
        return;
    }
    std::array<float, kTranscodedPerTask> buffer;
    const std::span<float> weights = std::span(buffer).first(count);
    source.decodeRow(element / source.columns(), weights, element % source.columns());
    encodeBlocks(format, weights, blocks.data());
}

}  // namespace

void transcode(const TensorView& source, const Format& format, std::int64_t firstElement, std::span<std::byte> blocks,
               Parallelism parallelism) {
    const std::int64_t total = std::ssize(blocks) / format.blockBytes * format.blockSize;
    parallelFor(ceilDiv(total, kTranscodedPerTask), parallelism, [&](std::int64_t task) {
        const std::int64_t end = std::min(total, (task + 1) * kTranscodedPerTask);
        for (std::int64_t done = task * kTranscodedPerTask; done < end;) {
            const std::int64_t element = firstElement + done;
            const std::int64_t count = std::min(end - done, source.columns() - element % source.columns());
            transcodeRowPart(source, format, element, count,
                             blocks.subspan(format.bytesFor(done), format.bytesFor(count)));
            done += count;
        }
    });
}

void writeTranscoded(OutputFile& output, const TensorView& source, const Format& format, Parallelism parallelism) {
    constexpr std::int64_t kPerWrite = 64 * kTranscodedPerTask;
    const std::int64_t total = source.shape().elementCount();
    std::vector<std::byte> buffer(format.bytesFor(std::min(total, kPerWrite)));
    Progress inner(parallelism.progress);
    for (std::int64_t first = 0; first < total; first += kPerWrite) {
        const std::int64_t count = std::min(kPerWrite, total - first);
        const std::span<std::byte> blocks = std::span(buffer).first(format.bytesFor(count));
        transcode(source, format, first, blocks, {parallelism.threads, &inner});
        source.storage().bytes().throwIfChanged();
        output.write(blocks);
        if (parallelism.progress != nullptr) {
            parallelism.progress->advance(count);
        }
    }
}

}  // namespace quantlens
