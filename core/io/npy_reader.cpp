#include <fmt/format.h>

#include <algorithm>

#include "core/io/header_limits.h"
#include "core/io/readers.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// Reads the few Python literals that an npy header holds.
class PythonLiterals {
public:
    PythonLiterals(const ModelFile& file, std::string_view text) : file_(file), rest_(trimmed(text)) {}

    bool accept(std::string_view token) {
        const bool found = rest_.starts_with(token);
        rest_ = trimmed(rest_.substr(found ? token.size() : 0));
        return found;
    }
    void expect(std::string_view token) { require(accept(token)); }
    void require(bool condition) const {
        if (!condition) {
            refuseFile(file_, fmt::format("is malformed: its npy header is not valid at {}",
                                          rest_.empty() ? "its end" : quotedName(shortened(rest_, 24))));
        }
    }

    std::string_view string() {
        require(rest_.starts_with('\'') || rest_.starts_with('"'));
        const std::size_t end = rest_.find(rest_[0], 1);
        require(end != std::string_view::npos);
        const std::string_view literal = rest_.substr(0, end + 1);
        expect(literal);
        return literal.substr(1, end - 1);
    }

    bool boolean() {
        const bool value = accept("True");
        require(value || accept("False"));
        return value;
    }

    std::vector<std::int64_t> tuple() {
        std::vector<std::int64_t> items;
        expect("(");
        while (!accept(")")) {
            const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
            require(!digits.empty());
            items.push_back(parseInteger(digits, 0, kMaxOffset, fmt::format("a dimension of {}", file_.path.string())));
            checkLimit(file_, "its count of dimensions", items.size(), kMaxRank);
            expect(digits);
            accept("L");  // Python 2 wrote its long integers so.
            require(accept(",") || rest_.starts_with(')'));
        }
        return items;
    }

    [[nodiscard]] std::string_view rest() const { return rest_; }

private:
    const ModelFile& file_;
    std::string_view rest_;
};

struct NpyHeader {
    std::string_view type;
    bool fortranOrder = false;
    std::vector<std::int64_t> dimensions;
};

NpyHeader parseNpyHeader(const ModelFile& file, std::string_view text) {
    PythonLiterals literals(file, text);
    NpyHeader header;
    std::vector<std::string_view> keys;
    literals.expect("{");
    while (!literals.accept("}")) {
        const std::string_view key = literals.string();
        literals.require(std::ranges::count(keys, key) == 0);
        keys.push_back(key);
        literals.expect(":");
        if (key == "descr") {
            if (literals.accept("[")) {
                refuseFile(file, "holds a structured array; save one of its fields");
            }
            header.type = literals.string();
        } else if (key == "fortran_order") {
            header.fortranOrder = literals.boolean();
        } else {
            literals.require(key == "shape");
            header.dimensions = literals.tuple();
        }
        literals.require(literals.accept(",") || literals.rest().starts_with('}'));
    }
    literals.require(keys.size() == 3 && literals.rest().empty());
    return header;
}

/// NumPy counts bytes where safetensors counts bits, so "<f4" is F32.
const Format* formatOfNumpyType(std::string_view type) {
    type.remove_prefix(type.find_first_of("<>|=") == 0 ? 1 : 0);
    if (type == "b1") {
        return denseFormatNamed("BOOL");
    }
    if (type.size() != 2 || type.find_first_of("fiu") != 0) {
        return nullptr;
    }
    return denseFormatNamed(fmt::format("{:c}{}", type[0] - 'a' + 'A', 8 * (type[1] - '0')));
}

}  // namespace

ModelContents readNpy(const ModelFile& file) {
    HeaderCursor cursor(file);
    cursor.take(kNpyMagic.size());
    const std::uint64_t major = cursor.number(1);
    const std::uint64_t minor = cursor.number(1);
    if (major < 1 || major > 3 || minor != 0) {
        refuseFile(file, fmt::format("is npy version {}.{}, and only 1.0, 2.0 and 3.0 can be read", major, minor));
    }
    const std::uint64_t length = cursor.number(major == 1 ? 2 : 4);
    checkLimit(file, "the length of its npy header", length, kMaxNpyHeaderBytes);
    const NpyHeader header = parseNpyHeader(file, cursor.take(length));

    ModelContents contents = contentsOf(FileKind::Npy, file);
    contents.files.front().bigEndian = header.type.starts_with('>');
    TensorInfo& tensor = contents.tensors.emplace_back();
    tensor.name = file.path.stem().string();
    tensor.shape = shapeInHeader(file, tensor.name, header.dimensions);
    tensor.offset = cursor.position();
    tensor.columnMajor = header.fortranOrder;
    if (const Format* format = formatOfNumpyType(header.type)) {
        setFormat(tensor, *format);
    } else {
        setUnsupportedType(tensor, printable(shortened(header.type, 32)));
        tensor.problem += "; save it as float32";
        tensor.bytes = file.bytes.size() - tensor.offset;
    }
    markTruncatedTensors(contents);
    return contents;
}

}  // namespace quantlens
