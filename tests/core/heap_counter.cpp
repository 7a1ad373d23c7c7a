#include "tests/core/heap_counter.h"

#include <atomic>
#include <cerrno>
#include <cstddef>

namespace {

constinit std::atomic<std::int64_t> allocationsSoFar = 0;

}  // namespace

std::int64_t quantlens::test::heapAllocations() {
    return allocationsSoFar;
}

#ifdef __SANITIZE_ADDRESS__

// AddressSanitizer is the allocator here, and calls this for each allocation.
extern "C" void __sanitizer_malloc_hook(const volatile void* /*memory*/, std::size_t /*size*/) {
    ++allocationsSoFar;
}

#else

// A program's own definitions take the place of glibc's in every library that it loads.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* memory, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) noexcept {
    ++allocationsSoFar;
    return __libc_malloc(size);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
    ++allocationsSoFar;
    return __libc_calloc(count, size);
}

void* realloc(void* memory, std::size_t size) noexcept {
    ++allocationsSoFar;
    return __libc_realloc(memory, size);
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
    ++allocationsSoFar;
    return __libc_memalign(alignment, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return memalign(alignment, size);
}

int posix_memalign(void** memory, std::size_t alignment, std::size_t size) noexcept {
    *memory = memalign(alignment, size);
    return *memory == nullptr ? ENOMEM : 0;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif
