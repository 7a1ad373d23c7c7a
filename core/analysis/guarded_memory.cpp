#include "core/analysis/guarded_memory.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/support/arithmetic.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace quantlens {

GuardedMemory::GuardedMemory(std::int64_t size) {
    // Wide enough that an index with a wrong stride lands in a guard too, and not in a neighbour. It takes no memory.
    constexpr std::size_t kGuardBytes = std::size_t{16} << 20U;
    const auto accessible = static_cast<std::size_t>(roundUp(size + 1, ::sysconf(_SC_PAGESIZE)));
    const std::size_t total = accessible + 2 * kGuardBytes;
    void* start = ::mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start != MAP_FAILED) {
        reserved_ = {static_cast<std::byte*>(start), total};
        pages_ = reserved_.subspan(kGuardBytes, accessible);
        bytes_ = pages_.last(size);
        if (::mmap(pages_.data(), accessible, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
            MAP_FAILED) {
            return;
        }
        ::munmap(start, total);
    }
    throw Error(fmt::format("not enough memory for {} bytes", grouped(size)));
}

GuardedMemory::~GuardedMemory() {
    ::munmap(reserved_.data(), reserved_.size());
}

bool GuardedMemory::surrounds(std::uintptr_t address) const {
    return address - reinterpret_cast<std::uintptr_t>(reserved_.data()) < reserved_.size();
}

void GuardedMemory::makeReadOnly() const {
    ::mprotect(pages_.data(), pages_.size(), PROT_READ);
}

}  // namespace quantlens
