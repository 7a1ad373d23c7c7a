#include "core/support/parallel.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

namespace quantlens {

int threadCount(int requested) {
    return std::min(requested > 0 ? requested : omp_get_max_threads(), kMaxThreads);
}

void detail::runTasks(std::int64_t count, Parallelism parallelism, const void* body,
                      void (*call)(const void*, std::int64_t)) {
    Progress* progress = parallelism.progress;
    if (progress != nullptr) {
        progress->begin(count);
    }
    const int threads = count > 1 && omp_in_parallel() == 0 ? threadCount(parallelism.threads) : 1;
    // Each thread starts on the task of its own number, so repeated short calls find their data in that core's cache.
    std::atomic<std::int64_t> next = threads;
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    const auto runTask = [&](std::int64_t task) {
        try {
            if (progress != nullptr) {
                progress->throwIfCancelled();
            }
            call(body, task);
            if (progress != nullptr) {
                progress->advance();
            }
        } catch (...) {
            if (!failed.exchange(true)) {
                failure = std::current_exception();
            }
        }
    };
    const auto work = [&](int thread, int teamSize) {
        // The runtime may grant fewer threads than were asked for.
        for (std::int64_t task = thread; task < std::min<std::int64_t>(threads, count); task += teamSize) {
            runTask(task);
        }
        while (count > threads && !failed) {
            const std::int64_t task = next++;
            if (task >= count) {
                break;
            }
            runTask(task);
        }
    };
    if (threads == 1) {
        work(0, 1);
    } else {
#pragma omp parallel num_threads(threads)
        work(omp_get_thread_num(), omp_get_num_threads());
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

}  // namespace quantlens
