#include <fmt/format.h>

#include "core/io/readers.h"
#include "core/support/text.h"

namespace quantlens {

ModelContents readRawDump(const ModelFile& file, const RawDump& dump) {
    if (dump.format == nullptr) {
        refuseFile(file, "needs a format to be read as a raw dump");
    }
    TensorInfo tensor{.name = file.path.stem().string(), .shape = dump.shape, .offset = dump.offset};
    setFormat(tensor, *dump.format);
    if (!tensor.problem.empty()) {
        refuseFile(file, tensor.problem);
    }
    if (dump.offset < 0 || tensor.bytes > file.bytes.size() - dump.offset) {
        refuseFile(file, fmt::format("has {} bytes, and {} {} takes {} from offset {}; it is truncated, or is not that",
                                     grouped(file.bytes.size()), tensor.typeName, dump.shape.toString(),
                                     grouped(tensor.bytes), dump.offset));
    }
    tensor.order = dump.format->isPacked() ? dump.order : BlockOrder::Canonical;
    ModelContents contents = contentsOf(FileKind::RawDump, file);
    contents.tensors.push_back(std::move(tensor));
    return contents;
}

}  // namespace quantlens
