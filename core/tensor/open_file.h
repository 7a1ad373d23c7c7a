#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "core/tensor/mapping_guard.h"

namespace quantlens {

/// A regular file, open for reading and mapped whole. The mapping stays safe to read whatever happens to the file.
class OpenFile {
public:
    explicit OpenFile(const std::filesystem::path& path);
    /// A file with no name that holds a copy of these bytes.
    explicit OpenFile(std::span<const std::byte> contents);
    ~OpenFile();
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    /// Whether this process has that file open, under any name.
    static bool isOpen(const struct stat& file);

    [[nodiscard]] std::int64_t size() const { return status_.st_size; }
    [[nodiscard]] const std::byte* mapping() const { return static_cast<const std::byte*>(mapping_); }
    /// Reads without touching the mapping.
    void read(std::int64_t offset, std::span<std::byte> destination) const;

    /// Whether its path no longer leads to the bytes that were opened.
    [[nodiscard]] bool hasChanged() const;
    void throwIfChanged() const;

private:
    void map();
    [[noreturn]] void refuse(const std::string& cause) const;

    std::filesystem::path path_;
    std::filesystem::path absolutePath_;  ///< Empty for a file with no name.
    int descriptor_ = -1;
    struct stat status_{};
    void* mapping_ = nullptr;
    std::optional<MappingGuard> guard_;
};

/// Writes everything, or returns false and leaves the cause in errno.
bool writeAll(int descriptor, std::span<const std::byte> bytes);

}  // namespace quantlens
