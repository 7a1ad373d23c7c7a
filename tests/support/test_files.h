#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/tensor/tensor_view.h"

/// Files made byte by byte from the specifications, so that the readers are not tested against the writers alone.
namespace quantlens::test {

/// Empty at first, and removed at the end.
class TestFolder {
public:
    TestFolder();
    ~TestFolder();
    TestFolder(const TestFolder&) = delete;
    TestFolder& operator=(const TestFolder&) = delete;

    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const;
    /// Writes in place, as a quantizer does, and returns the path.
    std::filesystem::path write(std::string_view name, std::string_view contents) const;
    [[nodiscard]] std::vector<std::string> names() const;

private:
    std::filesystem::path folder_;
};

std::string contentsOfFile(const std::filesystem::path& path);
/// All of the view's storage.
std::string storedBytes(const TensorView& view);

struct GgufBuilder {
    bool bigEndian = false;
    std::size_t alignment = 32;
    std::string keys{};
    std::uint64_t keyCount = 0;
    std::string infos{};
    std::uint64_t tensorCount = 0;
    std::string data{};

    [[nodiscard]] std::string number(std::uint64_t value, int size) const;
    [[nodiscard]] std::string string(std::string_view text) const;
    GgufBuilder& key(std::string_view name, int type, std::string_view value);
    /// A tensor's entry alone, with its shape outermost first.
    GgufBuilder& info(std::string_view name, const Shape& shape, int type, std::uint64_t offset);
    GgufBuilder& tensor(std::string_view name, const Shape& shape, int type, std::string_view bytes);
    GgufBuilder& tensor(std::string_view name, const TensorView& view);
    GgufBuilder& shard(int index, int count);
    [[nodiscard]] std::string build() const;
};

std::string safetensorsFile(std::string_view header, std::string_view data = {});
std::string npyFile(std::string_view dictionary, std::string_view data = {}, int version = 1);

}  // namespace quantlens::test
