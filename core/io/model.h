#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/tensor/tensor_view.h"

namespace quantlens {

enum class FileKind : std::uint8_t { Gguf, Safetensors, Npy, RawDump, InMemory };

inline constexpr std::array<Named<FileKind>, 5> kFileKinds{{
    {FileKind::Gguf, "GGUF"},
    {FileKind::Safetensors, "safetensors"},
    {FileKind::Npy, "npy"},
    {FileKind::RawDump, "raw dump"},
    {FileKind::InMemory, "in memory"},
}};

constexpr std::string_view nameOf(FileKind kind) {
    return nameIn(kFileKinds, kind);
}

/// What a file's header says about one tensor. Text from a file may hold any bytes.
struct TensorInfo {
    std::string name;
    /// Null if the type is not supported.
    const Format* format = nullptr;
    /// The format's name, or what the file calls an unsupported type, such as "type 36" or "F8_E4M3".
    std::string typeName;
    /// Outermost first, so a weight is `[out, in]`.
    Shape shape;
    /// Its position in `Model::files()`.
    std::size_t file = 0;
    /// From the start of that file.
    std::int64_t offset = 0;
    /// Where the header does not tell, the room up to the next tensor.
    std::int64_t bytes = 0;
    /// Why it cannot be read, as a clause with no subject such as "is truncated: …". Empty if it can.
    std::string problem;
    /// Whether the problem is only a type that cannot be decoded here, and no damage to the file.
    bool unsupported = false;
    BlockOrder order = BlockOrder::Canonical;
    /// Whether the file holds it first axis fastest, as a Fortran-order npy does.
    bool columnMajor = false;

    [[nodiscard]] bool isDamaged() const { return !problem.empty() && !unsupported; }
};

/// One shard, or the only file.
struct ModelFile {
    std::filesystem::path path;
    Bytes bytes;
    /// Tensors start at multiples of this.
    std::int64_t alignment = 1;
    bool bigEndian = false;
};

struct MetadataEntry {
    std::string key;
    /// Such as "u32", "string" or "array of string".
    std::string type;
    /// The value. An array shows its first items, and a very long string is cut.
    std::string text;
    /// The length of an array, and otherwise zero.
    std::int64_t items = 0;
};

struct NamedTensor {
    std::string name;
    TensorView view;
};

/// What the user says about a file of bare blocks.
struct RawDump {
    const Format* format = nullptr;
    Shape shape;
    BlockOrder order = BlockOrder::Canonical;
    std::int64_t offset = 0;
};

/// A tensor, or one matrix of it.
struct TensorRef {
    std::size_t index = 0;
    /// Counted through all dimensions but the two innermost.
    std::optional<std::int64_t> matrix;
};

struct ModelContents;

/// The tensors and metadata of a file, or of a set of shards. Opening reads only headers. A model never changes,
/// copies share it, any thread may use it, and its views outlive it. What fails throws an Error that names the cause.
class Model {
public:
    /// No tensors.
    Model();
    explicit Model(ModelContents contents);

    /// GGUF (any shard), safetensors (a file or the index) or npy, told apart by their content.
    static Model open(const std::filesystem::path& path);
    /// One tensor, named by the file's stem.
    static Model fromRawDump(const std::filesystem::path& path, const RawDump& dump);
    /// Each view must cover its storage, and keeps its block order.
    static Model inMemory(std::string name, std::span<const NamedTensor> tensors,
                          std::vector<MetadataEntry> metadata = {});

    [[nodiscard]] FileKind kind() const;
    /// The file's name without its folder, or the name of a model in memory.
    [[nodiscard]] const std::string& name() const;
    /// As it was given. Empty for a model in memory.
    [[nodiscard]] const std::filesystem::path& path() const;
    [[nodiscard]] std::span<const ModelFile> files() const;
    /// Every file that was read, the index of a sharded model too. Give these to an OutputFile to protect them.
    [[nodiscard]] std::vector<std::filesystem::path> inputPaths() const;
    /// What is wrong with the model as a whole, such as a missing shard or a cut file. The rest of it works.
    [[nodiscard]] std::span<const std::string> problems() const;

    /// In the order of the headers.
    [[nodiscard]] std::span<const TensorInfo> tensors() const;
    /// Takes `name` or `name[i]`. The Error for an unknown name suggests near ones.
    [[nodiscard]] TensorRef find(std::string_view name) const;
    /// Mapped and free, unless the file is big-endian or column-major: then each call copies what it returns to the
    /// heap. Throws the tensor's problem.
    [[nodiscard]] TensorView view(TensorRef tensor) const;
    [[nodiscard]] TensorView view(std::string_view name) const { return view(find(name)); }
    /// As `view`, but always `[out, in]`: a vector is one row, and for a stack of matrices the Error says to pick one.
    [[nodiscard]] TensorView weight(std::string_view name) const;

    /// Read from the header on each call.
    [[nodiscard]] std::vector<MetadataEntry> metadata() const;
    /// Up to `count` items of the array `metadata()[entry]`, as text.
    [[nodiscard]] std::vector<std::string> metadataItems(std::size_t entry, std::int64_t first,
                                                         std::int64_t count) const;

    /// Whether any of its files was rewritten, cut, replaced or removed since it was opened. It costs one stat a file.
    [[nodiscard]] bool hasChanged() const;
    /// Call this after computing a result and before showing it.
    void throwIfChanged() const;

    /// For the writers in this folder.
    [[nodiscard]] const ModelContents& contents() const { return *contents_; }

private:
    std::shared_ptr<const ModelContents> contents_;
};

/// How many matrices `name[i]` can pick from: the product of all dimensions but the two innermost.
std::int64_t matrixCount(const Shape& shape);

}  // namespace quantlens
