#include "core/tensor/open_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>
#include <tuple>

#include "core/support/error.h"
#include "core/tensor/bytes.h"

namespace quantlens {
namespace {

struct OpenInodes {
    std::mutex mutex;
    std::multiset<std::pair<dev_t, ino_t>> inodes;
};

/// Never destroyed, so that a static model may outlive everything else.
OpenInodes& openInodes() {
    static auto* const open = new OpenInodes;
    return *open;
}

std::chrono::nanoseconds sinceEpoch(const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// The status time is the one that `touch` and `cp -p` cannot put back.
auto versionOf(const struct stat& file) {
    return std::tuple(file.st_dev, file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec,
                      file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

/// File times tick every few milliseconds, so a second write in the tick of the first would go unnoticed.
void awaitNextFileTime(const struct stat& file) {
    timespec now{};
    timespec tick{};
    ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
    ::clock_getres(CLOCK_REALTIME_COARSE, &tick);
    if (now.tv_sec == file.st_ctim.tv_sec && now.tv_nsec <= file.st_ctim.tv_nsec) {
        std::this_thread::sleep_for(2 * sinceEpoch(tick));
    }
}

}  // namespace

OpenFile::OpenFile(const std::filesystem::path& path)
    : path_(path),
      absolutePath_(path.empty() ? path : std::filesystem::absolute(path)),
      // Without O_NONBLOCK, opening a named pipe would wait for a writer.
      descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    map();
    awaitNextFileTime(status_);
}

OpenFile::OpenFile(std::span<const std::byte> contents)
    : path_("a file in memory"), descriptor_(::memfd_create("quantlens", MFD_CLOEXEC)) {
    if (descriptor_ >= 0 && !writeAll(descriptor_, contents)) {
        refuse(std::generic_category().message(errno));
    }
    map();
}

void OpenFile::map() {
    if (descriptor_ < 0 || ::fstat(descriptor_, &status_) != 0) {
        refuse(std::generic_category().message(errno));
    }
    if (!S_ISREG(status_.st_mode)) {
        refuse(S_ISDIR(status_.st_mode) ? "it is a directory" : "it is a pipe or a device; save it to a file first");
    }
    if (size() > 0) {
        mapping_ = ::mmap(nullptr, size(), PROT_READ, MAP_SHARED, descriptor_, 0);
        if (mapping_ == MAP_FAILED) {
            refuse(std::generic_category().message(errno));
        }
        guard_.emplace(mapping_, size());
    }
    const std::scoped_lock lock(openInodes().mutex);
    openInodes().inodes.emplace(status_.st_dev, status_.st_ino);
}

void OpenFile::refuse(const std::string& cause) const {
    ::close(descriptor_);
    throw Error(fmt::format("cannot open {}: {}", path_.string(), cause));
}

OpenFile::~OpenFile() {
    {
        const std::scoped_lock lock(openInodes().mutex);
        openInodes().inodes.extract({status_.st_dev, status_.st_ino});
    }
    guard_.reset();
    if (mapping_ != nullptr) {
        ::munmap(mapping_, size());
    }
    ::close(descriptor_);
}

bool OpenFile::isOpen(const struct stat& file) {
    const std::scoped_lock lock(openInodes().mutex);
    return openInodes().inodes.contains({file.st_dev, file.st_ino});
}

void OpenFile::read(std::int64_t offset, std::span<std::byte> destination) const {
    while (!destination.empty()) {
        const ssize_t count = ::pread(descriptor_, destination.data(), destination.size(), offset);
        if (count < 0 && errno == EINTR) {
            continue;
        }
        if (count < 0) {
            throw Error(fmt::format("cannot read {}: {}", path_.string(), std::generic_category().message(errno)));
        }
        if (count == 0) {
            throw FileChanged(fmt::format("{} changed: it was truncated while it was open", path_.string()));
        }
        destination = destination.subspan(count);
        offset += count;
    }
}

bool OpenFile::hasChanged() const {
    if (absolutePath_.empty()) {
        return false;
    }
    struct stat now{};
    return (guard_ && guard_->tripped()) || ::stat(absolutePath_.c_str(), &now) != 0 ||
           versionOf(now) != versionOf(status_);
}

void OpenFile::throwIfChanged() const {
    if (hasChanged()) {
        throw FileChanged(fmt::format("{} changed while it was open; open it again", path_.string()));
    }
}

bool writeAll(int descriptor, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) {
            return false;
        }
        bytes = bytes.subspan(std::max<ssize_t>(count, 0));
    }
    return true;
}

}  // namespace quantlens
