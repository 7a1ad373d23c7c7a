#include "tests/support/test_files.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "tests/support/random_tensors.h"

namespace quantlens::test {

TestFolder::TestFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "quantlens-test-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) {
        throw Error("cannot make a temporary folder");
    }
    folder_ = pattern;
}

TestFolder::~TestFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path TestFolder::operator/(std::string_view name) const {
    return folder_ / name;
}

std::filesystem::path TestFolder::write(std::string_view name, std::string_view contents) const {
    std::ofstream(*this / name, std::ios::binary) << contents;
    return *this / name;
}

std::vector<std::string> TestFolder::names() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
        names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

std::string contentsOfFile(const std::filesystem::path& path) {
    std::string contents(std::filesystem::file_size(path), '\0');
    std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents));
    return contents;
}

std::string storedBytes(const TensorView& view) {
    const std::vector<std::byte> bytes = bytesOf(view);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string GgufBuilder::number(std::uint64_t value, int size) const {
    std::string bytes;
    for (int i = 0; i < size; ++i) {
        bytes += static_cast<char>(value >> 8 * (bigEndian ? size - 1 - i : i));
    }
    return bytes;
}

std::string GgufBuilder::string(std::string_view text) const {
    return number(text.size(), 8).append(text);
}

GgufBuilder& GgufBuilder::key(std::string_view name, int type, std::string_view value) {
    keys += string(name) + number(type, 4).append(value);
    ++keyCount;
    return *this;
}

GgufBuilder& GgufBuilder::info(std::string_view name, const Shape& shape, int type, std::uint64_t offset) {
    infos += string(name) + number(shape.rank(), 4);
    for (int axis = shape.rank() - 1; axis >= 0; --axis) {
        infos += number(shape[axis], 8);
    }
    infos += number(type, 4) + number(offset, 8);
    ++tensorCount;
    return *this;
}

GgufBuilder& GgufBuilder::tensor(std::string_view name, const Shape& shape, int type, std::string_view bytes) {
    data.append((alignment - data.size() % alignment) % alignment, '\0');
    info(name, shape, type, data.size());
    data += bytes;
    return *this;
}

GgufBuilder& GgufBuilder::tensor(std::string_view name, const TensorView& view) {
    return tensor(name, view.shape(), view.format().ggmlType, storedBytes(view));
}

GgufBuilder& GgufBuilder::shard(int index, int count) {
    return key("split.no", 2, number(index, 2)).key("split.count", 2, number(count, 2));
}

std::string GgufBuilder::build() const {
    std::string file = "GGUF" + number(3, 4) + number(tensorCount, 8) + number(keyCount, 8) + keys + infos;
    return file.append((alignment - file.size() % alignment) % alignment, '\0') + data;
}

std::string safetensorsFile(std::string_view header, std::string_view data) {
    return GgufBuilder().string(header).append(data);
}

std::string npyFile(std::string_view dictionary, std::string_view data, int version) {
    const GgufBuilder bytes;
    return ("\x93NUMPY" + bytes.number(version, 2) + bytes.number(dictionary.size(), version == 1 ? 2 : 4))
        .append(dictionary)
        .append(data);
}

}  // namespace quantlens::test
