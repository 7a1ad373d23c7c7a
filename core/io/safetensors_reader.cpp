#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "core/io/header_limits.h"
#include "core/io/json_walk.h"
#include "core/io/readers.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

using JsonKeys = std::span<const std::string>;

void addJsonMetadata(ModelContents& contents, const ModelFile& file, const std::string& key, const JsonValue& value) {
    checkLimit(file, "the count of metadata keys", contents.metadata.size() + 1, kMaxMetadataKeys);
    contents.metadata.push_back(
        {key, value.kind == JsonValue::Kind::String ? "string" : "JSON", std::string(value.text)});
}

/// Collects one entry of the header at a time, and makes a tensor of it when the next begins.
class SafetensorsHeader {
public:
    SafetensorsHeader(ModelContents& contents, std::int64_t dataStart)
        : contents_(contents), file_(contents.files.front()), dataStart_(dataStart) {}

    void visit(JsonKeys keys, const JsonValue& value) {
        if (keys.empty()) {
            return;
        }
        if (keys[0] == "__metadata__") {
            if (keys.size() == 2) {
                addJsonMetadata(contents_, file_, keys[1], value);
            }
        } else if (keys.size() == 1) {
            finishEntry();
            checkLimit(file_, "the count of tensors", contents_.tensors.size() + 1, kMaxTensors);
            checkLimit(file_, "the string length of a tensor's name", keys[0].size(), kMaxTensorNameBytes);
            entry_ = {.open = true, .name = keys[0]};
        } else if (keys[1] == "dtype") {
            require(value.kind == JsonValue::Kind::String && entry_.type.empty(), "dtype");
            entry_.type = printable(shortened(value.text, 32));
        } else if (keys[1] == "shape") {
            visitList(entry_.shape, keys, value);
        } else if (keys[1] == "data_offsets") {
            visitList(entry_.offsets, keys, value);
        }
    }

    void finishEntry() {
        if (!std::exchange(entry_.open, false)) {
            return;
        }
        const std::vector<std::int64_t>& offsets = entry_.offsets.items;
        require(!entry_.type.empty(), "dtype");
        require(entry_.shape.present, "shape");
        require(offsets.size() == 2 && offsets[0] <= offsets[1], "data_offsets");
        TensorInfo& tensor = contents_.tensors.emplace_back();
        tensor.name = entry_.name;
        tensor.shape = shapeInHeader(file_, tensor.name, entry_.shape.items);
        tensor.offset = dataStart_ + offsets[0];
        const Format* format = denseFormatNamed(entry_.type);
        const std::int64_t stored = offsets[1] - offsets[0];
        if (format == nullptr) {
            setUnsupportedType(tensor, entry_.type);
        } else {
            setFormat(tensor, *format);
            if (tensor.bytes != stored) {
                tensor.problem = fmt::format("has the wrong size: {} bytes, where {} {} takes {}", grouped(stored),
                                             entry_.type, tensor.shape.toString(), grouped(tensor.bytes));
            }
        }
        tensor.bytes = stored;
    }

private:
    struct List {
        bool present = false;
        std::vector<std::int64_t> items;
    };
    struct Entry {
        bool open = false;
        std::string name;
        std::string type;
        List shape;
        List offsets;
    };

    void require(bool condition, std::string_view field) const {
        if (!condition) {
            refuseFile(file_,
                       fmt::format("is malformed: the tensor {} has no valid {}", quotedName(entry_.name), field));
        }
    }

    void visitList(List& list, JsonKeys keys, const JsonValue& value) const {
        if (keys.size() == 2) {
            require(value.kind == JsonValue::Kind::Array && !list.present, keys[1]);
            list.present = true;
            return;
        }
        require(value.kind == JsonValue::Kind::Count && std::cmp_less_equal(value.count, kMaxOffset), keys[1]);
        checkLimit(file_, "a tensor's count of dimensions", list.items.size() + 1, kMaxRank);
        list.items.push_back(static_cast<std::int64_t>(value.count));
    }

    ModelContents& contents_;
    const ModelFile& file_;
    std::int64_t dataStart_;
    Entry entry_;
};

/// An index is data from a stranger, so it may name only files at or below its own folder.
ModelContents openIndexedShard(const ModelFile& index, const std::filesystem::path& name) {
    if (name.is_absolute() || std::find(name.begin(), name.end(), "..") != name.end() ||
        name.native().find('\0') != std::string::npos) {
        refuseFile(index, fmt::format("names the shard {}, which is outside its folder", quotedName(name.native())));
    }
    const std::filesystem::path path = index.path.parent_path() / name;
    const ModelFile file{path, Bytes::mapFile(path)};
    if (!looksLikeSafetensors(file)) {
        refuseUnknownFile(file, "is not a safetensors file");
    }
    return readSafetensors(file);
}

}  // namespace

ModelContents readSafetensors(const ModelFile& file) {
    HeaderCursor cursor(file);
    const std::uint64_t length = cursor.number(8);
    checkLimit(file, "the length of its safetensors header", length, kMaxJsonBytes);
    const std::string_view text = cursor.take(length);
    ModelContents contents = contentsOf(FileKind::Safetensors, file);
    SafetensorsHeader header(contents, cursor.position());
    walkJson(file, text, [&](JsonKeys keys, const JsonValue& value) { header.visit(keys, value); });
    header.finishEntry();
    // Older writers list the tensors in the order of a hash table.
    std::ranges::sort(contents.tensors, {},
                      [](const TensorInfo& tensor) { return std::tie(tensor.offset, tensor.name); });
    markTruncatedTensors(contents);
    return contents;
}

ModelContents readSafetensorsIndex(const ModelFile& file) {
    checkLimit(file, "the length of its JSON", file.bytes.size(), kMaxJsonBytes);
    ModelContents model = contentsOf(FileKind::Safetensors, file);
    model.files.clear();
    model.index = file;
    std::map<std::string, std::vector<std::string>, std::less<>> tensorsOfShard;
    std::int64_t tensorCount = 0;
    walkJson(file, textOf(file), [&](JsonKeys keys, const JsonValue& value) {
        if (keys.size() == 2 && keys[0] == "metadata") {
            addJsonMetadata(model, file, keys[1], value);
        } else if (keys.size() == 2 && keys[0] == "weight_map") {
            if (value.kind != JsonValue::Kind::String || value.text.size() > kMaxTensorNameBytes) {
                refuseFile(file, fmt::format("is malformed: it names no shard for the tensor {}", quotedName(keys[1])));
            }
            checkLimit(file, "the count of tensors", ++tensorCount, kMaxTensors);
            tensorsOfShard[std::string(value.text)].push_back(keys[1]);
            checkLimit(file, "the count of shards", tensorsOfShard.size(), kMaxShards);
        }
    });
    if (tensorsOfShard.empty()) {
        refuseFile(file, "is JSON, but has no weight_map and so is not a safetensors index");
    }

    std::vector<std::string> failures;
    for (auto& [name, expected] : tensorsOfShard) {
        try {
            ModelContents shard = openIndexedShard(file, name);
            std::vector<std::string_view> held(shard.tensors.size());
            std::ranges::transform(shard.tensors, held.begin(), &TensorInfo::name);
            std::ranges::sort(held);
            std::erase_if(expected, [&](std::string_view tensor) { return std::ranges::binary_search(held, tensor); });
            if (!expected.empty()) {
                shard.problems.push_back(
                    fmt::format("the shard {} lacks {} of the tensors that the index puts there, such as {}",
                                quotedName(name), grouped(expected.size()), quotedName(expected.front())));
            }
            appendShard(model, std::move(shard));
        } catch (const Error& failure) {
            failures.emplace_back(failure.what());
        }
    }
    reportUnopenedShards(model, failures, tensorsOfShard.size());
    return model;
}

}  // namespace quantlens
