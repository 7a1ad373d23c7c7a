#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace quantlens {

/// A file that appears whole or not at all. Until `commit`, whatever was at the path stays as it is.
/// Every failure throws an Error that names the path and the cause.
class OutputFile {
public:
    /// Refuses a path that is one of `inputs` under any name, or a file that this process has open as a model.
    /// Make it before long work, so that a bad path is reported at once.
    explicit OutputFile(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {});
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    /// Bytes written so far.
    [[nodiscard]] std::int64_t size() const { return size_; }
    void commit();

private:
    void openTemporary();
    [[noreturn]] void fail(std::string_view cause) const;

    std::filesystem::path path_;
    std::filesystem::path target_;  ///< The path, with links followed. Empty for a stream, which is written directly.
    std::filesystem::path temporary_;  ///< Where the bytes are, while that is neither nameless nor the target.
    int descriptor_ = -1;
    std::int64_t size_ = 0;
};

/// Writes and commits an OutputFile.
void writeFile(const std::filesystem::path& path, std::string_view contents,
               std::span<const std::filesystem::path> inputs = {});

}  // namespace quantlens
