#include "core/analysis/child_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <stdio_ext.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <future>
#include <system_error>

namespace quantlens {
namespace {

[[noreturn]] void failToStartChild(int cause) {
    throw Error(fmt::format("cannot start a process for the kernel: {}", std::generic_category().message(cause)));
}

[[noreturn]] void becomeChild(const std::function<void()>& body, int outputPipe) noexcept {
    ::setpgid(0, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit noCoreDump{0, 0};
    ::setrlimit(RLIMIT_CORE, &noCoreDump);
    ::dup2(outputPipe, STDOUT_FILENO);
    ::dup2(outputPipe, STDERR_FILENO);
    ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
    ::closefrom(STDERR_FILENO + 1);
    // What the parent had not yet flushed is not the child's, and what the child prints must survive its crash.
    ::__fpurge(stdout);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    // A call of exit() would otherwise run the parent's destructors, which delete its temporary files.
    ::on_exit([](int status, void* /*unused*/) { ::_exit(status); }, nullptr);
    body();
    ::_exit(0);
}

/// Waits a moment for output, and keeps the start of it. False once there is none to be had right now.
bool collectOutput(int pipe, int milliseconds, std::string& printed) {
    constexpr std::size_t kMostKept = 2000;
    pollfd request{pipe, POLLIN, 0};
    if (::poll(&request, 1, milliseconds) <= 0) {
        return false;
    }
    std::array<char, 65536> buffer;
    const ssize_t count = ::read(pipe, buffer.data(), buffer.size());
    if (count <= 0) {
        // The pipe closes a moment before the child can be waited for.
        ::usleep(100);
        return false;
    }
    printed.append(buffer.data(), std::min<std::size_t>(count, kMostKept - printed.size()));
    return true;
}

/// Leaves it unreaped, so that its id cannot pass to another process before its group is killed.
bool childHasEnded(pid_t child) {
    siginfo_t info{};
    return ::waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == child;
}

ChildResult forkAndWait(const std::function<void()>& body, std::chrono::milliseconds timeLimit,
                        const Progress* progress) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        failToStartChild(errno);
    }
    const pid_t child = ::fork();
    const int cause = errno;
    if (child == 0) {
        becomeChild(body, ends[1]);
    }
    ::close(ends[1]);
    if (child < 0) {
        ::close(ends[0]);
        failToStartChild(cause);
    }
    ChildResult result;
    const auto deadline = std::chrono::steady_clock::now() + timeLimit;
    while (!childHasEnded(child) && !result.timedOut && (progress == nullptr || !progress->cancelled())) {
        collectOutput(ends[0], 10, result.printed);
        result.timedOut = std::chrono::steady_clock::now() > deadline;
    }
    ::kill(child, SIGKILL);
    ::kill(-child, SIGKILL);
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    collectOutput(ends[0], 0, result.printed);
    ::close(ends[0]);
    result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result.exitStatus = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    return result;
}

}  // namespace

ChildResult runInChildProcess(const std::function<void()>& body, std::chrono::milliseconds timeLimit,
                              const Progress* progress) {
    // A child keeps only the thread that forked. OpenMP ties its pool of workers to a thread, so a kernel's parallel
    // loop would wait for workers that are gone, unless that thread is a new one which never had any.
    ChildResult result = std::async(std::launch::async, [&] { return forkAndWait(body, timeLimit, progress); }).get();
    if (progress != nullptr) {
        progress->throwIfCancelled();
    }
    return result;
}

}  // namespace quantlens
