#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "core/support/error.h"
#include "core/support/names.h"

namespace quantlens {

enum class StorageKind : std::uint8_t { Heap, Borrowed, Mapped, File };

inline constexpr std::array<Named<StorageKind>, 4> kStorageKinds{{
    {StorageKind::Mapped, "mapped"},
    {StorageKind::Heap, "heap"},
    {StorageKind::File, "file"},
    {StorageKind::Borrowed, "borrowed"},
}};

constexpr std::string_view nameOf(StorageKind kind) {
    return nameIn(kStorageKinds, kind);
}

/// A result would be stale, because its file changed while it was open.
class FileChanged : public Error {
public:
    using Error::Error;
};

class OpenFile;
struct HeapBytes;

/// A read-only run of bytes in any of the four kinds of storage. Copies share it and allocate nothing.
class Bytes {
public:
    Bytes() = default;

    /// Uninitialised and aligned to a cache line. Throws an Error if the machine cannot hold it.
    static HeapBytes allocate(std::int64_t size);
    /// The caller keeps the memory alive and unchanged.
    static Bytes borrow(std::span<const std::byte> memory);
    /// The whole file, mapped. Throws an Error that names the path and the cause.
    static Bytes mapFile(const std::filesystem::path& path);

    [[nodiscard]] StorageKind kind() const { return kind_; }
    [[nodiscard]] std::int64_t size() const { return size_; }
    /// Null for StorageKind::File, which has no address.
    [[nodiscard]] const std::byte* data() const { return data_; }
    /// What keeps the bytes alive, for caches to watch. Null for borrowed memory.
    [[nodiscard]] const std::shared_ptr<const void>& owner() const { return owner_; }

    /// Whether both are the same place in the same storage, and not merely equal bytes.
    [[nodiscard]] bool isSameAs(const Bytes& other) const {
        return owner_ == other.owner_ && data_ == other.data_ && fileOffset_ == other.fileOffset_ &&
               size_ == other.size_;
    }

    /// Throws an Error if the range is not inside.
    [[nodiscard]] Bytes slice(std::int64_t offset, std::int64_t size) const;
    void copyInto(std::int64_t offset, std::span<std::byte> destination) const;
    /// The same bytes in another kind of storage. Heap copies them, and Borrowed lives only as long as this does.
    /// For Mapped and File, bytes that are not in a file are first copied to one that has no name.
    [[nodiscard]] Bytes as(StorageKind kind) const;

    /// Whether the file that these bytes come from was rewritten, cut, replaced or removed since it was opened. Reading
    /// such bytes never crashes, but gives anything. Slices and `as` remember the file; a prepacked copy does not.
    [[nodiscard]] bool hasChanged() const;
    /// Call this after computing a result and before showing it. It throws FileChanged.
    void throwIfChanged() const;
    /// These bytes, remembering the file of the bytes that they were computed from.
    [[nodiscard]] Bytes derivedFrom(const Bytes& source) const;

private:
    static Bytes mapWhole(const std::shared_ptr<const OpenFile>& file);
    void checkRange(std::int64_t offset, std::int64_t size) const;

    std::shared_ptr<const void> owner_;
    const OpenFile* file_ = nullptr;  ///< The owner, when that is a file.
    std::shared_ptr<const OpenFile> origin_;
    const std::byte* data_ = nullptr;
    std::int64_t fileOffset_ = 0;
    std::int64_t size_ = 0;
    StorageKind kind_ = StorageKind::Borrowed;
};

/// Fresh heap storage, with the only way to write to it.
struct HeapBytes {
    Bytes bytes;
    std::span<std::byte> writable;

    template <class T>
    [[nodiscard]] std::span<T> as() const {
        return {reinterpret_cast<T*>(writable.data()), writable.size() / sizeof(T)};
    }
};

}  // namespace quantlens
