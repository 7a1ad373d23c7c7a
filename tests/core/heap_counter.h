#pragma once

#include <cstdint>

namespace quantlens::test {

/// How often any thread has called the C allocator so far. `new` and the OpenMP runtime go through it too.
std::int64_t heapAllocations();

}  // namespace quantlens::test
