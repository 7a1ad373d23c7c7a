#pragma once

#include <cstdint>

#include "core/support/progress.h"

namespace quantlens {

inline constexpr int kMaxThreads = 1024;

/// How a loop runs. Zero threads means OpenMP's default.
struct Parallelism {
    int threads = 0;
    Progress* progress = nullptr;
};

/// The number of threads that a request stands for.
int threadCount(int requested);

namespace detail {
void runTasks(std::int64_t count, Parallelism parallelism, const void* body, void (*call)(const void*, std::int64_t));
}

/// Calls `body(task)` for each task in [0, count), in any order, with no heap allocation. This is the project's one
/// OpenMP region. It counts tasks as one stage of the progress, throws Cancelled, and rethrows what `body` throws.
template <class Body>
void parallelFor(std::int64_t count, Parallelism parallelism, const Body& body) {
    detail::runTasks(count, parallelism, &body,
                     [](const void* erased, std::int64_t task) { (*static_cast<const Body*>(erased))(task); });
}

}  // namespace quantlens
