#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/format/table.h"
#include "core/io/byte_order.h"
#include "core/io/header_limits.h"
#include "core/io/readers.h"
#include "core/support/arithmetic.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

std::optional<std::int64_t> integerNamed(const ModelContents& contents, std::string_view name) {
    const auto key = std::ranges::find(contents.ggufKeys, name, &GgufKey::name);
    if (key == contents.ggufKeys.end()) {
        return std::nullopt;
    }
    const ModelFile& file = contents.files.front();
    const std::optional<std::int64_t> value = ggufInteger(file, *key);
    if (!value || std::ranges::count(contents.ggufKeys, name, &GgufKey::name) > 1) {
        refuseFile(file, fmt::format("is malformed: its {} is not one integer", name));
    }
    return value;
}

/// Nothing marks a big-endian file, but its version reads as a multiple of 65536.
void readGgufVersion(HeaderCursor& cursor, ModelFile& file) {
    auto version = static_cast<std::uint32_t>(cursor.number(4));
    file.bigEndian = version % 65536 == 0;
    version = file.bigEndian ? __builtin_bswap32(version) : version;
    if (version != 2 && version != 3) {
        refuseFile(file, fmt::format("is GGUF version {}, and only versions 2 and 3 can be read", version));
    }
}

TensorInfo readGgufTensor(HeaderCursor& cursor) {
    const ModelFile& file = cursor.file();
    const std::uint64_t length = cursor.number(8);
    checkLimit(file, "the string length of a tensor's name", length, kMaxTensorNameBytes);
    TensorInfo tensor{.name = std::string(cursor.take(length))};

    const std::uint64_t rank = cursor.number(4);
    checkLimit(file, "a tensor's count of dimensions", rank, kMaxRank);
    std::array<std::int64_t, kMaxRank> dimensions{};
    for (std::uint64_t axis = rank; axis-- > 0;) {  // GGUF lists the innermost first.
        dimensions[axis] = static_cast<std::int64_t>(cursor.number(8));
    }
    const auto typeId = static_cast<std::int64_t>(cursor.number(4));
    const std::uint64_t offset = cursor.number(8);
    checkLimit(file, "a tensor's offset", offset, kMaxOffset);
    tensor.offset = static_cast<std::int64_t>(offset);
    tensor.shape = shapeInHeader(file, tensor.name, std::span(dimensions).first(rank));

    const Format* format = formatOfGgmlType(typeId);
    if (format == nullptr) {
        setUnsupportedType(tensor, fmt::format("type {}", typeId));
        return tensor;
    }
    setFormat(tensor, *format);
    if (file.bigEndian && !canSwapBytes(*format)) {
        tensor.problem = fmt::format("is big-endian {}, for which ggml defines no layout", format->name);
        tensor.unsupported = true;
    }
    return tensor;
}

/// A tensor whose size does not follow from its header gets the room up to the next one.
void measureUnsizedTensors(ModelContents& contents) {
    std::vector<std::int64_t> starts{contents.files.front().bytes.size()};
    for (const TensorInfo& tensor : contents.tensors) {
        starts.push_back(tensor.offset);
    }
    std::ranges::sort(starts);
    for (TensorInfo& tensor : contents.tensors) {
        if (tensor.bytes == 0 && tensor.shape.elementCount() > 0) {
            const auto next = std::ranges::upper_bound(starts, tensor.offset);
            tensor.bytes = next == starts.end() ? 1 : *next - tensor.offset;
        }
    }
}

/// llama.cpp names shards "NAME-00002-of-00005.gguf", counting from one.
std::string shardSuffix(std::int64_t shard, std::int64_t count) {
    return fmt::format("-{:05}-of-{:05}", shard + 1, count);
}

ModelContents openGgufShard(const std::filesystem::path& path, std::int64_t shard, std::int64_t count) {
    const ModelFile file{path, Bytes::mapFile(path)};
    if (!textOf(file).starts_with(kGgufMagic)) {
        refuseUnknownFile(file, "is not a GGUF file");
    }
    ModelContents contents = readGguf(file);
    if (integerNamed(contents, "split.no") != shard || integerNamed(contents, "split.count") != count) {
        refuseFile(file, fmt::format("is not shard {} of {}, whatever its name says", shard + 1, count));
    }
    return contents;
}

}  // namespace

ModelContents readGguf(const ModelFile& opened) {
    ModelContents contents = contentsOf(FileKind::Gguf, opened);
    ModelFile& file = contents.files.front();
    HeaderCursor cursor(file);
    cursor.take(kGgufMagic.size());
    readGgufVersion(cursor, file);
    const std::uint64_t tensorCount = cursor.number(8);
    checkLimit(file, "the count of tensors", tensorCount, kMaxTensors);
    const std::uint64_t keyCount = cursor.number(8);
    checkLimit(file, "the count of metadata keys", keyCount, kMaxMetadataKeys);

    std::uint64_t keyBytes = 0;
    for (std::uint64_t i = 0; i < keyCount; ++i) {
        keyBytes += contents.ggufKeys.emplace_back(readGgufKey(cursor)).name.size();
        checkLimit(file, "the length of all metadata keys", keyBytes, kMaxTotalNameBytes);
    }
    file.alignment = integerNamed(contents, "general.alignment").value_or(kDefaultGgufAlignment);
    if (file.alignment < 1 || file.alignment > std::numeric_limits<std::uint32_t>::max()) {
        refuseFile(file, fmt::format("is malformed: its general.alignment is {}", file.alignment));
    }

    std::uint64_t nameBytes = 0;
    for (std::uint64_t i = 0; i < tensorCount; ++i) {
        nameBytes += contents.tensors.emplace_back(readGgufTensor(cursor)).name.size();
        checkLimit(file, "the length of all tensor names", nameBytes, kMaxTotalNameBytes);
    }
    const std::int64_t dataStart = roundUp(cursor.position(), file.alignment);
    for (TensorInfo& tensor : contents.tensors) {
        tensor.offset += dataStart;
    }
    measureUnsizedTensors(contents);
    markTruncatedTensors(contents);
    return contents;
}

ModelContents readGgufShards(const ModelFile& file) {
    ModelContents opened = readGguf(file);
    const std::int64_t count = integerNamed(opened, "split.count").value_or(0);
    if (count <= 1) {
        return opened;
    }
    checkLimit(file, "the count of shards", count, kMaxShards);
    const std::int64_t own = integerNamed(opened, "split.no").value_or(-1);
    if (own < 0 || own >= count) {
        refuseFile(file, fmt::format("is malformed: its split.no names none of its {} shards", count));
    }
    const std::string ownSuffix = shardSuffix(own, count);
    const std::size_t suffixStart = opened.name.rfind(ownSuffix);
    if (suffixStart == std::string::npos) {
        opened.problems.push_back(
            fmt::format("{} is shard {} of {}, and the others are missing: they are found only "
                        "if it is named NAME{}.gguf, and they likewise",
                        file.path.string(), own + 1, count, ownSuffix));
        return opened;
    }

    const std::optional<std::int64_t> expectedTensors = integerNamed(opened, "split.tensors.count");
    ModelContents model{.kind = FileKind::Gguf, .name = opened.name, .path = file.path};
    std::vector<std::string> failures;
    for (std::int64_t shard = 0; shard < count; ++shard) {
        const std::string name =
            std::string(model.name).replace(suffixStart, ownSuffix.size(), shardSuffix(shard, count));
        try {
            appendShard(model, shard == own ? opened : openGgufShard(file.path.parent_path() / name, shard, count));
        } catch (const Error& failure) {
            failures.emplace_back(failure.what());
        }
    }
    reportUnopenedShards(model, failures, count);
    if (failures.empty() && expectedTensors && *expectedTensors != std::ssize(model.tensors)) {
        model.problems.push_back(fmt::format("the shards hold {} tensors and not {}, so they are not of one model",
                                             grouped(model.tensors.size()), grouped(*expectedTensors)));
    }
    return model;
}

}  // namespace quantlens
