#include "core/io/gguf_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <typeinfo>

#include "core/io/byte_order.h"
#include "core/io/quantize.h"
#include "core/io/readers.h"
#include "core/io/transcode.h"
#include "core/support/arithmetic.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// GGML_MAX_NAME, less its terminator.
constexpr std::size_t kGgmlNameBytes = 63;

const Format& savedFormat(const GgufTensor& tensor) {
    return tensor.format != nullptr ? *tensor.format : tensor.view.format();
}

/// Keys and values as the file will hold them. The first value of a key stays.
class GgufKeyWriter {
public:
    bool add(const std::string& key, std::string_view typeAndValue) {
        if (key.empty() || printable(key) != key || typeAndValue.empty() || !keys_.insert(key).second) {
            return false;
        }
        appendGgufString(bytes_, key);
        bytes_ += typeAndValue;
        return true;
    }
    bool addString(const std::string& key, std::string_view text) {
        std::string value;
        appendLittleEndian(value, static_cast<std::uint64_t>(GgufType::String), 4);
        appendGgufString(value, text);
        return add(key, value);
    }
    void addU32(const std::string& key, std::uint32_t number) {
        std::string value;
        appendLittleEndian(value, static_cast<std::uint64_t>(GgufType::U32), 4);
        appendLittleEndian(value, number, 4);
        add(key, value);
    }

    [[nodiscard]] std::size_t count() const { return keys_.size(); }
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    std::set<std::string> keys_;
    std::string bytes_;
};

std::vector<std::string> carryMetadata(GgufKeyWriter& writer, const Model& source, bool requantized) {
    std::vector<std::string> refused;
    for (const GgufKey& key : source.contents().ggufKeys) {
        // These describe the source's files, and would be false of the new one.
        const bool isStale = key.name.starts_with("split.") || key.name == "general.alignment" ||
                             (requantized && key.name == "general.file_type");
        if (!isStale && !writer.add(key.name, encodeGgufValue(source.files().front(), key))) {
            refused.push_back(key.name);
        }
    }
    for (const MetadataEntry& entry : source.contents().metadata) {
        // Under a prefix, since ggml gives meanings and types to keys of its own.
        if (!writer.addString("source." + entry.key, entry.text)) {
            refused.push_back(entry.key);
        }
    }
    source.throwIfChanged();
    return refused;
}

std::string encodeTensorInfos(std::span<const GgufTensor> tensors) {
    std::string bytes;
    std::set<std::string_view> names;
    std::int64_t offset = 0;
    for (const GgufTensor& tensor : tensors) {
        const Shape shape = tensor.view.rank() == 0 ? Shape{1} : tensor.view.shape();
        const Format& format = savedFormat(tensor);
        if (ggufName(tensor.name) != tensor.name || !names.insert(tensor.name).second || shape.rank() > kGgmlRank) {
            throw Error(
                fmt::format("ggml cannot read the tensor {} {}: it needs a unique name of up to {} bytes of "
                            "text, and up to {} dimensions",
                            quotedName(tensor.name), shape.toString(), kGgmlNameBytes, kGgmlRank));
        }
        if (format.ggmlType < 0) {
            throw Error(
                fmt::format("the tensor {} is {}, which GGUF has no type for", quotedName(tensor.name), format.name));
        }
        if (&format != &tensor.view.format() || shape.columns() % format.blockSize != 0) {
            checkQuantizable(shape, format);
        }
        appendGgufString(bytes, tensor.name);
        appendLittleEndian(bytes, shape.rank(), 4);
        for (int axis = shape.rank() - 1; axis >= 0; --axis) {
            appendLittleEndian(bytes, shape[axis], 8);
        }
        appendLittleEndian(bytes, format.ggmlType, 4);
        appendLittleEndian(bytes, offset, 8);
        offset += roundUp(format.bytesFor(shape.elementCount()), kDefaultGgufAlignment);
    }
    return bytes;
}

void padToGgufAlignment(OutputFile& output) {
    output.write(std::string(roundUp(output.size(), kDefaultGgufAlignment) - output.size(), '\0'));
}

}  // namespace

std::string ggufName(std::string_view name) {
    std::string text = printable(name);
    if (text.size() <= kGgmlNameBytes) {
        return text;
    }
    std::uint32_t hash = 2166136261U;  // FNV-1a
    for (const unsigned char byte : name) {
        hash = (hash ^ byte) * 16777619U;
    }
    const std::string prefix = fmt::format("{:08x}~", hash);
    text.erase(0, text.size() - (kGgmlNameBytes - prefix.size()));
    while (printable(text) != text) {  // The cut fell inside a character.
        text.erase(0, 1);
    }
    return prefix + text;
}

std::vector<std::string> writeGguf(OutputFile& output, std::span<const GgufTensor> tensors, const Model* source,
                                   Parallelism parallelism) {
    const std::string infos = encodeTensorInfos(tensors);
    GgufKeyWriter keys;
    std::vector<std::string> refused;
    if (source != nullptr) {
        refused = carryMetadata(keys, *source, std::ranges::any_of(tensors, [](const GgufTensor& tensor) {
                                    return &savedFormat(tensor) != &tensor.view.format();
                                }));
    }
    // The specification requires both.
    keys.addString("general.architecture", "quantlens");
    keys.addU32("general.quantization_version", 2);

    std::string header(kGgufMagic);
    appendLittleEndian(header, 3, 4);
    appendLittleEndian(header, tensors.size(), 8);
    appendLittleEndian(header, keys.count(), 8);
    output.write(header);
    output.write(keys.bytes());
    output.write(infos);
    padToGgufAlignment(output);

    if (parallelism.progress != nullptr) {
        std::int64_t weights = 0;
        for (const GgufTensor& tensor : tensors) {
            weights += tensor.view.shape().elementCount();
        }
        parallelism.progress->begin(weights);
    }
    for (const GgufTensor& tensor : tensors) {
        try {
            writeTranscoded(output, tensor.view, savedFormat(tensor), parallelism);
        } catch (const Error& failure) {
            if (typeid(failure) != typeid(Error)) {
                throw;  // Callers tell a cancel and a changed file by their types.
            }
            throw Error(fmt::format("cannot save the tensor {}: {}", quotedName(tensor.name), failure.what()));
        }
        padToGgufAlignment(output);
    }
    return refused;
}

}  // namespace quantlens
