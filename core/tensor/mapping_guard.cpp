#include "core/tensor/mapping_guard.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <mutex>

namespace quantlens {

/// The handler can take no lock, so ranges form a list that only grows. One of size zero is free for reuse.
struct GuardedRange {
    std::atomic<std::byte*> start = nullptr;
    std::atomic<std::size_t> size = 0;
    std::atomic<bool> tripped = false;
    GuardedRange* next = nullptr;
};

namespace {

std::atomic<GuardedRange*> guardedRanges = nullptr;
struct sigaction earlierBusAction;
std::size_t guardedPageSize = 0;

bool replaceLostPages(const void* address) {
    for (GuardedRange* range = guardedRanges; range != nullptr; range = range->next) {
        std::byte* start = range->start;
        const std::size_t size = range->size;
        const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start);
        // The second look at `start` rejects a range that another thread reused between the two loads.
        if (offset < size && range->start == start) {
            range->tripped = true;
            const std::size_t page = offset - offset % guardedPageSize;
            return ::mmap(start + page, size - page, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
                   MAP_FAILED;
        }
    }
    return false;
}

void onBusError(int signal, siginfo_t* details, void* context) {
    const int earlierErrno = errno;
    const bool repaired = details->si_code == BUS_ADRERR && replaceLostPages(details->si_addr);
    errno = earlierErrno;
    if (repaired) {
        return;
    }
    // A one-shot handler counts on the default action when the fault repeats, so the kernel has to deliver it.
    if ((earlierBusAction.sa_flags & SA_SIGINFO) != 0 && (earlierBusAction.sa_flags & SA_RESETHAND) == 0) {
        earlierBusAction.sa_sigaction(signal, details, context);
    } else {
        ::sigaction(signal, &earlierBusAction, nullptr);
        (void)::raise(signal);
    }
}

/// Checked for each file, since a test runner or a crash reporter may have put its own handler in since the last one.
void installBusHandler() {
    struct sigaction current{};
    ::sigaction(SIGBUS, nullptr, &current);
    if (current.sa_sigaction == onBusError) {
        return;
    }
    earlierBusAction = current;
    guardedPageSize = ::sysconf(_SC_PAGESIZE);
    struct sigaction action{};
    action.sa_sigaction = onBusError;
    action.sa_flags = SA_SIGINFO;
    ::sigaction(SIGBUS, &action, nullptr);
}

}  // namespace

MappingGuard::MappingGuard(void* mapping, std::size_t size) {
    static std::mutex claiming;
    const std::scoped_lock lock(claiming);
    installBusHandler();
    range_ = guardedRanges;
    while (range_ != nullptr && range_->size != 0) {
        range_ = range_->next;
    }
    if (range_ == nullptr) {
        range_ = new GuardedRange{.next = guardedRanges};
        guardedRanges = range_;
    }
    range_->tripped = false;
    range_->start = static_cast<std::byte*>(mapping);
    range_->size = size;
}

MappingGuard::~MappingGuard() {
    range_->size = 0;
}

bool MappingGuard::tripped() const {
    return range_->tripped;
}

}  // namespace quantlens
