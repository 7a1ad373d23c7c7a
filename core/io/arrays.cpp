#include "core/io/arrays.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/format/table.h"
#include "core/io/byte_order.h"
#include "core/io/header_limits.h"
#include "core/io/quantize.h"
#include "core/io/readers.h"
#include "core/io/transcode.h"
#include "core/support/arithmetic.h"
#include "core/support/text.h"

namespace quantlens {

bool isNpyFile(const std::filesystem::path& path) {
    return textOf({path, Bytes::mapFile(path)}).starts_with(kNpyMagic);
}

TensorView readArray(const std::filesystem::path& path, const std::optional<Shape>& rawShape) {
    const ModelFile file{path, Bytes::mapFile(path)};
    TensorView stored;
    if (textOf(file).starts_with(kNpyMagic)) {
        stored = Model(readNpy(file)).view(TensorRef{});
    } else if (!rawShape) {
        refuseUnknownFile(file, "is not an npy file; to read it as raw float32, give its shape");
    } else if (const std::int64_t size = float32Format().bytesFor(rawShape->elementCount());
               size != file.bytes.size()) {
        refuseUnknownFile(file, fmt::format("is not an npy file, and has {} bytes where raw float32 of {} takes {}",
                                            grouped(file.bytes.size()), rawShape->toString(), grouped(size)));
    } else {
        stored = TensorView(file.bytes, float32Format(), *rawShape);
    }
    const TensorView values = quantize(stored, float32Format());
    return values.withBytes(values.storage().bytes().derivedFrom({}));
}

void writeNpy(OutputFile& output, const TensorView& values, Parallelism parallelism) {
    constexpr std::int64_t kPrefixBytes = 10;
    constexpr std::int64_t kNpyAlignment = 64;
    std::string dictionary = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}{}), }}",
                                         fmt::join(values.shape(), ", "), values.rank() == 1 ? "," : "");
    dictionary.resize(roundUp(kPrefixBytes + std::ssize(dictionary) + 1, kNpyAlignment) - kPrefixBytes, ' ');
    dictionary.back() = '\n';
    std::string header(kNpyMagic);
    appendLittleEndian(header, 1, 2);  // Version 1.0.
    appendLittleEndian(header, dictionary.size(), 2);
    output.write(header + dictionary);
    if (parallelism.progress != nullptr) {
        parallelism.progress->begin(values.shape().elementCount());
    }
    writeTranscoded(output, values, float32Format(), parallelism);
}

Shape parseShape(std::string_view text) {
    std::string rest = lowercase(trimmed(text));
    if ((rest.starts_with('[') && rest.ends_with(']')) || (rest.starts_with('(') && rest.ends_with(')'))) {
        rest = rest.substr(1, rest.size() - 2);
    }
    constexpr std::string_view kTimes = "×";
    for (std::size_t at = rest.find(kTimes); at != std::string::npos; at = rest.find(kTimes, at)) {
        rest.replace(at, kTimes.size(), 1, 'x');
    }
    if (rest.empty()) {
        throw Error("give a shape, such as 768x3072");
    }
    const std::string what = fmt::format("each dimension of the shape {}", quotedName(text));
    std::vector<std::int64_t> dimensions;
    std::size_t start = 0;
    // As in Python, a comma may follow the last dimension.
    while (start == 0 || start < rest.size() || (start == rest.size() && rest.back() != ',')) {
        const std::size_t end = std::min(rest.find_first_of("x,*", start), rest.size());
        dimensions.push_back(parseInteger(std::string_view(rest).substr(start, end - start), 1, kMaxOffset, what));
        start = end + 1;
    }
    return Shape(dimensions);
}

}  // namespace quantlens
