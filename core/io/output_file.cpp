#include "core/io/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "core/support/error.h"
#include "core/tensor/open_file.h"

namespace quantlens {
namespace {

constexpr const char* kOwnDescriptors = "/proc/self/fd";

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

std::filesystem::path temporaryBeside(const std::filesystem::path& target) {
    return target.parent_path() / fmt::format("quantlens-{:08x}.partial", std::random_device()());
}

/// Standard output or standard error if it leads to that file, and otherwise −1.
int standardStreamOf(const struct stat& file) {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        if (struct stat status{};
            ::fstat(stream, &status) == 0 && status.st_dev == file.st_dev && status.st_ino == file.st_ino) {
            return stream;
        }
    }
    return -1;
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) : path_(path) {
    if (!path.has_filename()) {
        fail("it names no file");
    }
    struct stat existing{};
    const bool exists = ::stat(path.c_str(), &existing) == 0;
    std::error_code failure;
    const auto isThisFile = [&](const std::filesystem::path& input) { return equivalent(input, path, failure); };
    if (exists && (OpenFile::isOpen(existing) || std::ranges::any_of(inputs, isThisFile))) {
        fail("it is an input, and inputs are never overwritten");
    }
    if (const int stream = exists ? standardStreamOf(existing) : -1; stream >= 0) {
        // As for /dev/stdout. The shell may have opened a file to append to, and renaming would lose what it holds.
        descriptor_ = ::fcntl(stream, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(existing.st_mode)) {
        // A pipe or a device has no contents to keep, and renaming over it would destroy it.
        descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (!exists || ::access(path.c_str(), W_OK) == 0) {
        target_ = weakly_canonical(std::filesystem::absolute(path), failure);
        if (failure) {
            fail(failure.message());
        }
        openTemporary();
    }
    if (descriptor_ < 0) {
        fail(lastSystemError());
    }
    if (exists && !target_.empty()) {
        ::fchmod(descriptor_, existing.st_mode & 0777);
    }
}

void OutputFile::openTemporary() {
    // A file with no name goes with the process, however that ends. Some file systems, such as NFS, have none, and a
    // chroot may lack the folder through which it gets its name.
    if (::access(kOwnDescriptors, X_OK) == 0) {
        descriptor_ = ::open(target_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    }
    if (descriptor_ < 0) {
        temporary_ = temporaryBeside(target_);
        descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) {
        ::close(descriptor_);
    }
    if (!temporary_.empty()) {
        ::unlink(temporary_.c_str());
    }
}

void OutputFile::fail(std::string_view cause) const {
    throw Error(fmt::format("cannot write {}: {}", path_.string(), cause));
}

void OutputFile::write(std::span<const std::byte> bytes) {
    if (!writeAll(descriptor_, bytes)) {
        fail(lastSystemError());
    }
    size_ += std::ssize(bytes);
}

void OutputFile::commit() {
    const bool replaces = !target_.empty();
    if (replaces && ::fsync(descriptor_) != 0) {
        fail(lastSystemError());
    }
    if (replaces && temporary_.empty()) {
        // A link cannot replace a file, as a rename can.
        temporary_ = temporaryBeside(target_);
        const std::string unnamed = fmt::format("{}/{}", kOwnDescriptors, descriptor_);
        if (::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
            fail(lastSystemError());
        }
    }
    if (::close(std::exchange(descriptor_, -1)) != 0 ||
        (replaces && ::rename(temporary_.c_str(), target_.c_str()) != 0)) {
        fail(lastSystemError());
    }
    temporary_.clear();
}

void writeFile(const std::filesystem::path& path, std::string_view contents,
               std::span<const std::filesystem::path> inputs) {
    OutputFile output(path, inputs);
    output.write(contents);
    output.commit();
}

}  // namespace quantlens
