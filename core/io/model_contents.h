#pragma once

#include <string>
#include <vector>

#include "core/io/gguf_values.h"
#include "core/io/model.h"

/// What the readers fill in, and the checks that they share.
namespace quantlens {

struct ModelContents {
    FileKind kind = FileKind::InMemory;
    std::string name;
    std::filesystem::path path;
    std::vector<ModelFile> files;
    /// The index of a sharded safetensors model.
    std::optional<ModelFile> index;
    std::vector<TensorInfo> tensors;
    std::vector<std::string> problems;
    /// A GGUF's metadata stays in the first file, and these say where. Any other model's is `metadata`.
    std::vector<GgufKey> ggufKeys;
    std::vector<MetadataEntry> metadata;
    /// Positions in `tensors`, sorted by name. The Model fills it in.
    std::vector<std::size_t> byName;
};

/// Contents of one file, with no tensors yet.
ModelContents contentsOf(FileKind kind, const ModelFile& file);

/// As the Shape constructor, with an Error that names the file and the tensor.
Shape shapeInHeader(const ModelFile& file, std::string_view tensor, std::span<const std::int64_t> dimensions);

/// The dense format that safetensors calls so, or null. It may be an unsigned one, which ggml and the table lack.
const Format* denseFormatNamed(std::string_view name);

/// Sets the format and the size that follows from it, or else the problem.
void setFormat(TensorInfo& tensor, const Format& format);
void setUnsupportedType(TensorInfo& tensor, std::string typeName);

/// Gives a problem to each tensor that runs past the end of the only file, and one to the model.
void markTruncatedTensors(ModelContents& contents);

/// Moves a shard's file, tensors and problems to the end of the model's.
void appendShard(ModelContents& model, ModelContents shard);

/// Adds one problem for all the shards that failed to open, from their Errors' messages.
void reportUnopenedShards(ModelContents& model, std::span<const std::string> causes, std::size_t shardCount);

/// Throws an Error of the file's path followed by `predicate`.
[[noreturn]] void refuseFile(const ModelFile& file, std::string_view predicate);
/// `what` is the subject of the message, such as "the tensor count".
void checkLimit(const ModelFile& file, std::string_view what, std::uint64_t value, std::int64_t limit);

/// The file's bytes as characters.
std::string_view textOf(const ModelFile& file);

}  // namespace quantlens
