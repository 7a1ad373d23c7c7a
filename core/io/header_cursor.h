#pragma once

#include <cstdint>
#include <string_view>

#include "core/io/model.h"

namespace quantlens {

/// Reads a binary header in the file's byte order, and throws an Error rather than pass its end.
class HeaderCursor {
public:
    explicit HeaderCursor(const ModelFile& file, std::int64_t position = 0);

    [[nodiscard]] const ModelFile& file() const { return file_; }
    [[nodiscard]] std::int64_t position() const { return static_cast<std::int64_t>(position_); }

    std::string_view take(std::uint64_t size) {
        expect(size);
        position_ += size;
        return {bytes_.data() + position_ - size, size};
    }
    /// An unsigned integer of 1, 2, 4 or 8 bytes.
    std::uint64_t number(int size) {
        std::uint64_t value = 0;
        std::copy_n(take(size).data(), size, reinterpret_cast<char*>(&value));
        return file_.bigEndian ? __builtin_bswap64(value) >> (64 - 8 * size) : value;
    }
    /// Throws unless `count` items of `size` bytes are left.
    void expect(std::uint64_t count, std::uint64_t size = 1) const {
        if (count > (bytes_.size() - position_) / size) {
            refuseOverrun(count, size);
        }
    }

private:
    [[noreturn]] void refuseOverrun(std::uint64_t count, std::uint64_t size) const;

    const ModelFile& file_;
    std::string_view bytes_;
    std::size_t position_;
};

}  // namespace quantlens
