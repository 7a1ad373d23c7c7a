#include <fmt/format.h>

#include <algorithm>

#include "core/io/readers.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

struct KnownStart {
    std::string_view bytes;
    std::string_view meaning;
};

constexpr std::array<KnownStart, 14> kKnownStarts{{
    {"lmgg", "a legacy GGML file; convert it to GGUF with llama.cpp's convert_llama_ggml_to_gguf.py"},
    {"fmgg", "a legacy GGML file (GGMF); convert it to GGUF with llama.cpp's convert_llama_ggml_to_gguf.py"},
    {"tjgg", "a legacy GGML file (GGJT); convert it to GGUF with llama.cpp's convert_llama_ggml_to_gguf.py"},
    {"algg", "a legacy GGML adapter (GGLA); convert the adapter to GGUF again"},
    {"version https://git-lfs", "a Git LFS pointer, not the model; fetch the model with `git lfs pull`"},
    {"/annex/objects/", "a git-annex pointer, not the model; fetch the model with `git annex get`"},
    {"PK\x03\x04", "a zip archive, such as an npz or a PyTorch checkpoint; unpack it, or save it as safetensors"},
    {"\x80\x02", "a Python pickle, such as a PyTorch checkpoint; save it as safetensors"},
    {"\x80\x04\x95", "a Python pickle; save its arrays as npy or safetensors"},
    {"\x89HDF", "an HDF5 file; save its arrays as npy or safetensors"},
    {"\x1f\x8b\x08", "compressed with gzip; unpack it first"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
    {"\xfd\x37zXZ", "compressed with xz; unpack it first"},
    {"\x7f\x45LF", "a program or a shared library"},
}};

/// The start of a file, without the byte-order mark and the space that may lead a text.
std::string_view leadingText(const ModelFile& file) {
    constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
    std::string_view text = textOf(file).substr(0, 512);
    text.remove_prefix(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    return trimmed(text);
}

bool isPlainText(std::string_view text) {
    return std::ranges::none_of(
        text, [](unsigned char byte) { return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r'; });
}

}  // namespace

bool looksLikeSafetensors(const ModelFile& file) {
    // It has no magic, but starts with a length, whose top byte no text has, and then a JSON object.
    const std::string_view start = textOf(file).substr(0, 512);
    return start.size() > 8 && start[7] == '\0' && trimmed(start.substr(8)).starts_with('{');
}

void refuseUnknownFile(const ModelFile& file, std::string_view otherwise) {
    const std::string_view all = textOf(file);
    const std::string_view start = leadingText(file);
    if (all.empty()) {
        refuseFile(file, "is empty");
    }
    if (kGgufMagic.starts_with(all) || kNpyMagic.starts_with(all)) {
        refuseFile(file, fmt::format("is truncated, as by a cut download: it has only {} bytes", all.size()));
    }
    for (const auto& [bytes, meaning] : kKnownStarts) {
        if (start.starts_with(bytes)) {
            refuseFile(file, fmt::format("is {}", meaning));
        }
    }
    if (start.starts_with('<') && isPlainText(start)) {
        refuseFile(file, "is a web page (HTML or XML), not a model; the download may need a login or a direct link");
    }
    if (isPlainText(start)) {
        refuseFile(file, fmt::format("is a text file, which starts {}", quotedName(shortened(start, 60))));
    }
    if (start.size() >= 64 && start.find_first_not_of('\0') == std::string_view::npos) {
        refuseFile(file, fmt::format("starts with zeros, as an unfinished download does, and {}", otherwise));
    }
    refuseFile(file, otherwise);
}

ModelContents readAnyFile(const ModelFile& file) {
    if (textOf(file).starts_with(kGgufMagic)) {
        return readGgufShards(file);
    }
    if (textOf(file).starts_with(kNpyMagic)) {
        return readNpy(file);
    }
    if (looksLikeSafetensors(file)) {
        return readSafetensors(file);
    }
    if (leadingText(file).starts_with('{') && isPlainText(leadingText(file))) {
        return readSafetensorsIndex(file);
    }
    refuseUnknownFile(file, "is not GGUF, safetensors or npy; to open it as a raw dump, give its format and shape");
}

}  // namespace quantlens
