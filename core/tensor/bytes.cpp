#include "core/tensor/bytes.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/support/error.h"
#include "core/support/text.h"
#include "core/tensor/open_file.h"

namespace quantlens {
namespace {

constexpr std::int64_t kCacheLine = 64;
constexpr std::int64_t kHugePage = std::int64_t{2} << 20;

}  // namespace

HeapBytes Bytes::allocate(std::int64_t size) {
    // Linux grants more than it has and kills the process later, so refuse what can never fit.
    static const std::int64_t installed = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
    const bool huge = size >= kHugePage;
    void* memory = nullptr;
    if (size < 0 || size > installed ||
        ::posix_memalign(&memory, huge ? kHugePage : kCacheLine, std::max<std::int64_t>(size, 1)) != 0) {
        throw Error(fmt::format("not enough memory for {} bytes", grouped(size)));
    }
    if (huge) {
        // Saves a page fault and a TLB miss every 4 KiB. It is only advice, so its failure does not matter.
        ::madvise(memory, size / kHugePage * kHugePage, MADV_HUGEPAGE);
    }
    Bytes bytes;
    bytes.owner_ = std::shared_ptr<void>(memory, std::free);
    bytes.data_ = static_cast<const std::byte*>(memory);
    bytes.size_ = size;
    bytes.kind_ = StorageKind::Heap;
    return {bytes, {static_cast<std::byte*>(memory), static_cast<std::size_t>(size)}};
}

Bytes Bytes::borrow(std::span<const std::byte> memory) {
    Bytes bytes;
    bytes.data_ = memory.data();
    bytes.size_ = std::ssize(memory);
    return bytes;
}

Bytes Bytes::mapFile(const std::filesystem::path& path) {
    Bytes bytes = mapWhole(std::make_shared<const OpenFile>(path));
    bytes.origin_ = {bytes.owner_, bytes.file_};
    return bytes;
}

Bytes Bytes::mapWhole(const std::shared_ptr<const OpenFile>& file) {
    Bytes bytes;
    bytes.owner_ = file;
    bytes.file_ = file.get();
    bytes.data_ = file->mapping();
    bytes.size_ = file->size();
    bytes.kind_ = StorageKind::Mapped;
    return bytes;
}

void Bytes::checkRange(std::int64_t offset, std::int64_t size) const {
    if (offset < 0 || size < 0 || offset > size_ || size > size_ - offset) {
        throw Error(fmt::format("{} bytes at offset {} are outside storage of {} bytes", size, offset, size_));
    }
}

Bytes Bytes::slice(std::int64_t offset, std::int64_t size) const {
    checkRange(offset, size);
    Bytes part = *this;
    part.data_ = data_ == nullptr ? nullptr : data_ + offset;
    part.fileOffset_ += offset;
    part.size_ = size;
    return part;
}

void Bytes::copyInto(std::int64_t offset, std::span<std::byte> destination) const {
    checkRange(offset, std::ssize(destination));
    if (kind_ == StorageKind::File) {
        file_->read(fileOffset_ + offset, destination);
    } else {
        std::copy_n(data_ + offset, destination.size(), destination.data());
    }
}

Bytes Bytes::as(StorageKind kind) const {
    if (kind == kind_) {
        return *this;
    }
    if (kind == StorageKind::Heap) {
        const HeapBytes copy = allocate(size_);
        copyInto(0, copy.writable);
        return copy.bytes.derivedFrom(*this);
    }
    if (kind == StorageKind::Borrowed) {
        return borrow({kind_ == StorageKind::File ? file_->mapping() + fileOffset_ : data_,
                       static_cast<std::size_t>(size_)})
            .derivedFrom(*this);
    }
    Bytes other = file_ != nullptr
                      ? *this
                      : mapWhole(std::make_shared<const OpenFile>(std::span(data_, size_))).derivedFrom(*this);
    other.kind_ = kind;
    other.data_ = kind == StorageKind::Mapped ? other.file_->mapping() + other.fileOffset_ : nullptr;
    return other;
}

bool Bytes::hasChanged() const {
    return origin_ != nullptr && origin_->hasChanged();
}

void Bytes::throwIfChanged() const {
    if (origin_ != nullptr) {
        origin_->throwIfChanged();
    }
}

Bytes Bytes::derivedFrom(const Bytes& source) const {
    Bytes derived = *this;
    derived.origin_ = source.origin_;
    return derived;
}

}  // namespace quantlens
