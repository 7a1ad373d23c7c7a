#include "core/io/model.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/io/byte_order.h"
#include "core/io/header_limits.h"
#include "core/io/readers.h"
#include "core/io/transcode.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

void indexByName(ModelContents& contents) {
    std::vector<std::size_t>& order = contents.byName;
    order.resize(contents.tensors.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) -> const std::string& { return contents.tensors[i].name; });
    for (std::size_t i = 1; i < order.size(); ++i) {
        if (contents.tensors[order[i]].name == contents.tensors[order[i - 1]].name) {
            for (const std::size_t twin : {order[i - 1], order[i]}) {
                contents.tensors[twin].problem = "is ambiguous: another tensor is a duplicate of its name";
                contents.tensors[twin].unsupported = false;
            }
        }
    }
}

std::optional<std::size_t> positionOfName(const ModelContents& contents, std::string_view name) {
    const auto nameAt = [&](std::size_t i) -> std::string_view { return contents.tensors[i].name; };
    const auto found = std::ranges::lower_bound(contents.byName, name, {}, nameAt);
    return found != contents.byName.end() && nameAt(*found) == name ? std::optional(*found) : std::nullopt;
}

[[noreturn]] void refuseUnknownName(const ModelContents& contents, std::string_view name) {
    std::vector<std::string_view> names(contents.tensors.size());
    std::ranges::transform(contents.tensors, names.begin(), &TensorInfo::name);
    std::vector<std::string_view> hints = nearNames(name, names);
    const bool areNear = !hints.empty();
    if (!areNear) {
        hints.assign(names.begin(), names.begin() + std::min<std::ptrdiff_t>(std::ssize(names), 3));
    }
    std::vector<std::string> shown(hints.size());
    std::ranges::transform(hints, shown.begin(), quotedName);

    std::string message = fmt::format("{} has no tensor named {}", contents.name, quotedName(name));
    for (const std::string& problem : contents.problems) {
        message += "; " + problem;
    }
    if (areNear) {
        message += fmt::format("; did you mean {}?", fmt::join(shown, " or "));
    } else if (names.empty()) {
        message += "; it holds no tensors at all";
    } else {
        message += fmt::format("; it holds {}{}", fmt::join(shown, ", "),
                               names.size() > 3 ? fmt::format(" and {} more", grouped(names.size() - 3)) : "");
    }
    throw Error(message);
}

/// The tensor over the file's own bytes, whatever their byte order.
TensorView viewInPlace(const ModelFile& file, const TensorInfo& tensor) {
    const Bytes bytes = file.bytes.slice(tensor.bytes > 0 ? tensor.offset : 0, tensor.bytes);
    if (!tensor.columnMajor) {
        return {bytes, *tensor.format, tensor.shape, tensor.order};
    }
    std::vector<std::int64_t> reversed(tensor.shape.begin(), tensor.shape.end());
    std::ranges::reverse(reversed);
    TensorView view(bytes, *tensor.format, Shape(reversed));
    for (int axis = 0; axis < view.rank() / 2; ++axis) {
        view = view.transpose(axis, view.rank() - 1 - axis);
    }
    return view;
}

/// A stack in canonical order gives a matrix with storage of its own, whose grid and offsets are then that matrix's.
TensorView matrixOfStack(const TensorView& stack, std::int64_t matrix) {
    const Shape shape{stack.rank() < 2 ? 1 : stack.shape()[stack.rank() - 2], stack.columns()};
    if (stack.order() != BlockOrder::Canonical) {
        return stack.reshape({stack.rows(), stack.columns()}).narrow(0, matrix * shape[0], shape[0]);
    }
    const std::int64_t size = stack.format().bytesFor(shape.elementCount());
    return {stack.storage().bytes().slice(matrix * size, size), stack.format(), shape};
}

/// One matrix of a strided stack, so that only that one need be copied.
TensorView stackOfOne(TensorView stack, std::int64_t matrix) {
    for (int axis = stack.rank() - 3; axis >= 0; --axis) {
        const std::int64_t extent = stack.shape()[axis];
        stack = stack.narrow(axis, matrix % extent, 1);
        matrix /= extent;
    }
    return stack;
}

TensorView rowMajorCopy(const TensorView& view, bool swap) {
    const HeapBytes memory = Bytes::allocate(view.format().bytesFor(view.shape().elementCount()));
    transcode(view, view.format(), 0, memory.writable);
    if (swap) {
        swapBytes(view.format(), memory.writable);
    }
    return {memory.bytes.derivedFrom(view.storage().bytes()), view.format(), view.shape()};
}

/// A header that was read while its file changed may be anything, so that is the cause to give, success or failure.
template <class Read>
auto readUnchanged(const Bytes& bytes, const Read& read) {
    try {
        auto result = read();
        bytes.throwIfChanged();
        return result;
    } catch (const Error&) {
        bytes.throwIfChanged();
        throw;
    }
}

}  // namespace

std::int64_t matrixCount(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end() - std::min(shape.rank(), 2), std::int64_t{1}, std::multiplies());
}

Model::Model() : Model(ModelContents{}) {}

Model::Model(ModelContents contents) {
    indexByName(contents);
    contents_ = std::make_shared<const ModelContents>(std::move(contents));
}

Model Model::open(const std::filesystem::path& path) {
    const ModelFile file{path, Bytes::mapFile(path)};
    return Model(readUnchanged(file.bytes, [&] { return readAnyFile(file); }));
}

Model Model::fromRawDump(const std::filesystem::path& path, const RawDump& dump) {
    return Model(readRawDump({path, Bytes::mapFile(path)}, dump));
}

Model Model::inMemory(std::string name, std::span<const NamedTensor> tensors, std::vector<MetadataEntry> metadata) {
    ModelContents contents{.name = std::move(name), .metadata = std::move(metadata)};
    for (const auto& [tensorName, view] : tensors) {
        if (!view.coversStorage()) {
            throw Error(fmt::format("the tensor {} is only a part of its storage", quotedName(tensorName)));
        }
        TensorInfo tensor{
            .name = tensorName, .shape = view.shape(), .file = contents.files.size(), .order = view.order()};
        setFormat(tensor, view.format());
        contents.tensors.push_back(std::move(tensor));
        contents.files.push_back({.bytes = view.storage().bytes()});
    }
    return Model(std::move(contents));
}

FileKind Model::kind() const {
    return contents_->kind;
}

const std::string& Model::name() const {
    return contents_->name;
}

const std::filesystem::path& Model::path() const {
    return contents_->path;
}

std::span<const ModelFile> Model::files() const {
    return contents_->files;
}

std::vector<std::filesystem::path> Model::inputPaths() const {
    std::vector<std::filesystem::path> paths;
    for (const ModelFile& file : files()) {
        if (!file.path.empty()) {
            paths.push_back(file.path);
        }
    }
    if (contents_->index) {
        paths.push_back(path());
    }
    return paths;
}

std::span<const std::string> Model::problems() const {
    return contents_->problems;
}

std::span<const TensorInfo> Model::tensors() const {
    return contents_->tensors;
}

TensorRef Model::find(std::string_view name) const {
    if (const std::optional<std::size_t> position = positionOfName(*contents_, name)) {
        return {*position};
    }
    const std::size_t bracket = name.ends_with(']') ? name.rfind('[') : std::string_view::npos;
    const std::string_view stem = name.substr(0, bracket);
    const std::optional<std::size_t> position = positionOfName(*contents_, stem);
    if (!position) {
        refuseUnknownName(*contents_, stem);
    }
    const Shape& shape = tensors()[*position].shape;
    if (shape.rank() < 3) {
        throw Error(fmt::format("the tensor {} is {}, and an index picks a matrix only from 3 or more dimensions",
                                quotedName(stem), shape.toString()));
    }
    return {*position, parseInteger(name.substr(bracket + 1, name.size() - bracket - 2), 0, matrixCount(shape) - 1,
                                    fmt::format("the index into {} {}", quotedName(stem), shape.toString()))};
}

TensorView Model::view(TensorRef tensor) const {
    if (tensor.index >= tensors().size()) {
        throw Error(fmt::format("{} has no tensor number {}", name(), tensor.index));
    }
    const TensorInfo& info = tensors()[tensor.index];
    const ModelFile& file = files()[info.file];
    if (!info.problem.empty()) {
        throw Error(fmt::format("the tensor {} of {} {}", quotedName(info.name), file.path.string(), info.problem));
    }
    TensorView view = viewInPlace(file, info);
    const bool isStrided = !view.coversStorage();
    if (tensor.matrix) {
        if (*tensor.matrix < 0 || *tensor.matrix >= matrixCount(info.shape)) {
            throw Error(fmt::format("the tensor {} has no matrix {}", quotedName(info.name), *tensor.matrix));
        }
        if (isStrided) {
            return matrixOfStack(rowMajorCopy(stackOfOne(view, *tensor.matrix), file.bigEndian), 0);
        }
        view = matrixOfStack(view, *tensor.matrix);
    }
    return file.bigEndian || isStrided ? rowMajorCopy(view, file.bigEndian) : view;
}

TensorView Model::weight(std::string_view name) const {
    TensorRef tensor = find(name);
    const Shape& shape = tensors()[tensor.index].shape;
    if (!tensor.matrix && matrixCount(shape) > 1) {
        throw Error(fmt::format("the tensor {0} is {1}; pick one of its matrices, from {2}[0] to {2}[{3}]",
                                quotedName(name), shape.toString(), printable(name), matrixCount(shape) - 1));
    }
    const TensorView whole = view(tensor);
    return whole.reshape({whole.rows(), whole.columns()});
}

std::vector<MetadataEntry> Model::metadata() const {
    if (contents_->ggufKeys.empty()) {
        std::vector<MetadataEntry> entries;
        for (const auto& [key, type, text, items] : contents_->metadata) {
            entries.push_back({key, type, shortened(text, kShownStringBytes), items});
        }
        return entries;
    }
    return readUnchanged(files().front().bytes, [&] {
        std::vector<MetadataEntry> entries;
        for (const GgufKey& key : contents_->ggufKeys) {
            entries.push_back(describeGgufValue(files().front(), key));
        }
        return entries;
    });
}

std::vector<std::string> Model::metadataItems(std::size_t entry, std::int64_t first, std::int64_t count) const {
    if (entry >= contents_->ggufKeys.size()) {
        return {};
    }
    return readUnchanged(files().front().bytes,
                         [&] { return ggufArrayItems(files().front(), contents_->ggufKeys[entry], first, count); });
}

bool Model::hasChanged() const {
    return (contents_->index && contents_->index->bytes.hasChanged()) ||
           std::ranges::any_of(files(), &Bytes::hasChanged, &ModelFile::bytes);
}

void Model::throwIfChanged() const {
    if (contents_->index) {
        contents_->index->bytes.throwIfChanged();
    }
    for (const ModelFile& file : files()) {
        file.bytes.throwIfChanged();
    }
}

}  // namespace quantlens
