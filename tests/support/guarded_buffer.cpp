#include "tests/support/guarded_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "core/support/arithmetic.h"

namespace quantlens::test {

GuardedBuffer::GuardedBuffer(std::int64_t size) {
    const std::int64_t page = sysconf(_SC_PAGESIZE);
    const std::int64_t usable = roundUp(size, page);
    void* pages = mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        throw std::bad_alloc();
    }
    pages_ = {static_cast<std::byte*>(pages), static_cast<std::size_t>(usable + 2 * page)};
    mprotect(&pages_[page], usable, PROT_READ | PROT_WRITE);
    bytes_ = pages_.subspan(page + usable - size, size);
}

GuardedBuffer::GuardedBuffer(const TensorView& view) : GuardedBuffer(view.storage().bytes().size()) {
    view.storage().bytes().copyInto(0, bytes_);
    view_ = view.withBytes(Bytes::borrow(bytes_));
}

GuardedBuffer::~GuardedBuffer() {
    munmap(pages_.data(), pages_.size());
}

}  // namespace quantlens::test
