#include "core/io/model_contents.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/format/descriptions/dense.h"
#include "core/format/table.h"
#include "core/io/header_limits.h"
#include "core/support/text.h"

namespace quantlens {

ModelContents contentsOf(FileKind kind, const ModelFile& file) {
    return {.kind = kind, .name = file.path.filename().string(), .path = file.path, .files = {file}};
}

Shape shapeInHeader(const ModelFile& file, std::string_view tensor, std::span<const std::int64_t> dimensions) {
    try {
        return Shape(dimensions);
    } catch (const Error& failure) {
        refuseFile(file, fmt::format("is malformed: for the tensor {}, {}", quotedName(tensor), failure.what()));
    }
}

const Format* denseFormatNamed(std::string_view name) {
    static constexpr std::array kUnsigned{
        describe::dense("BOOL", -1, Encoding::Unsigned, 1), describe::dense("U8", -1, Encoding::Unsigned, 1),
        describe::dense("U16", -1, Encoding::Unsigned, 2), describe::dense("U32", -1, Encoding::Unsigned, 4),
        describe::dense("U64", -1, Encoding::Unsigned, 8)};
    if (const auto* found = std::ranges::find(kUnsigned, name, &Format::name); found != kUnsigned.end()) {
        return found;
    }
    const auto found = std::ranges::find(allFormats(), name, &Format::name);
    return found == allFormats().end() || (*found)->isPacked() ? nullptr : *found;
}

void setFormat(TensorInfo& tensor, const Format& format) {
    tensor.format = &format;
    tensor.typeName = format.name;
    if (tensor.shape.columns() % format.blockSize == 0) {
        tensor.bytes = format.bytesFor(tensor.shape.elementCount());
    } else {
        tensor.problem = fmt::format("has rows of {} weights, which is not a multiple of {}'s block of {}",
                                     tensor.shape.columns(), format.name, format.blockSize);
    }
}

void setUnsupportedType(TensorInfo& tensor, std::string typeName) {
    tensor.typeName = std::move(typeName);
    tensor.problem = fmt::format("is of an unsupported type ({})", tensor.typeName);
    tensor.unsupported = true;
}

void markTruncatedTensors(ModelContents& contents) {
    const ModelFile& file = contents.files.front();
    const std::int64_t size = file.bytes.size();
    std::int64_t needed = 0;
    std::size_t cut = 0;
    for (TensorInfo& tensor : contents.tensors) {
        const std::int64_t end = tensor.offset + tensor.bytes;
        if (end > size && tensor.shape.elementCount() > 0) {
            tensor.problem = fmt::format("is truncated: it ends at byte {}, and the file at byte {}", end, size);
            tensor.unsupported = false;
            needed = std::max(needed, end);
            ++cut;
        }
    }
    if (cut > 0) {
        contents.problems.push_back(fmt::format(
            "{} is truncated, as by a cut download: it has {} of {} bytes, and {} of its {} tensors are whole",
            file.path.string(), grouped(size), grouped(needed), grouped(contents.tensors.size() - cut),
            grouped(contents.tensors.size())));
    }
}

void appendShard(ModelContents& model, ModelContents shard) {
    checkLimit(shard.files.front(), "the tensor count with the shards before it",
               model.tensors.size() + shard.tensors.size(), kMaxTensors);
    for (TensorInfo& tensor : shard.tensors) {
        tensor.file = model.files.size();
        model.tensors.push_back(std::move(tensor));
    }
    if (model.files.empty()) {
        model.ggufKeys = std::move(shard.ggufKeys);
        std::ranges::move(shard.metadata, std::back_inserter(model.metadata));
    }
    model.files.push_back(std::move(shard.files.front()));
    std::ranges::move(shard.problems, std::back_inserter(model.problems));
}

void reportUnopenedShards(ModelContents& model, std::span<const std::string> causes, std::size_t shardCount) {
    constexpr std::size_t kNamed = 8;
    if (!causes.empty()) {
        model.problems.push_back(fmt::format("the model lacks {} of its {} shards: {}{}", causes.size(), shardCount,
                                             fmt::join(causes.first(std::min(causes.size(), kNamed)), "; "),
                                             causes.size() > kNamed ? "; …" : ""));
    }
}

void refuseFile(const ModelFile& file, std::string_view predicate) {
    throw Error(fmt::format("{} {}", file.path.string(), predicate));
}

void checkLimit(const ModelFile& file, std::string_view what, std::uint64_t value, std::int64_t limit) {
    if (std::cmp_greater(value, limit)) {
        refuseFile(file, fmt::format("is malformed or too large: {} is {}, and the limit is {}", what, grouped(value),
                                     grouped(limit)));
    }
}

std::string_view textOf(const ModelFile& file) {
    return {reinterpret_cast<const char*>(file.bytes.data()), static_cast<std::size_t>(file.bytes.size())};
}

}  // namespace quantlens
