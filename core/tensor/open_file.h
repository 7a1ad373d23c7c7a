#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

namespace quantlens {

/// A regular file, open for reading and mapped whole.
class OpenFile {
public:
    explicit OpenFile(const std::filesystem::path& path);
    ~OpenFile();
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    [[nodiscard]] std::int64_t size() const { return size_; }
    [[nodiscard]] const std::byte* mapping() const { return static_cast<const std::byte*>(mapping_); }
    /// Reads without touching the mapping.
    void read(std::int64_t offset, std::span<std::byte> destination) const;

private:
    std::filesystem::path path_;
    int descriptor_ = -1;
    std::int64_t size_ = 0;
    void* mapping_ = nullptr;
};

}  // namespace quantlens
