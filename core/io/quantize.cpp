#include "core/io/quantize.h"

#include <fmt/format.h>

#include "core/format/encode.h"
#include "core/io/transcode.h"

namespace quantlens {

void checkQuantizable(const Shape& shape, const Format& format) {
    if (!canEncode(format)) {
        throw Error(fmt::format("{} has no encoder, so it can only be read", format.name));
    }
    if (shape.columns() % format.blockSize != 0) {
        throw Error(fmt::format("cannot quantize {} to {}: a row of {} weights is not a multiple of its block of {}",
                                shape.toString(), format.name, shape.columns(), format.blockSize));
    }
}

TensorView quantize(const TensorView& source, const Format& format, Parallelism parallelism) {
    checkQuantizable(source.shape(), format);
    const HeapBytes memory = Bytes::allocate(format.bytesFor(source.shape().elementCount()));
    transcode(source, format, 0, memory.writable, parallelism);
    source.storage().bytes().throwIfChanged();
    return {memory.bytes.derivedFrom(source.storage().bytes()), format, source.shape()};
}

}  // namespace quantlens
