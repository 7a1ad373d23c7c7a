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

std::string lastSystemError() {
    return std::generic_category().message(errno);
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
    if (exists && !S_ISREG(existing.st_mode)) {
        // A pipe or a device has no contents to keep, and renaming over it would destroy it.
        descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (!exists || ::access(path.c_str(), W_OK) == 0) {
        target_ = weakly_canonical(path, failure);
        if (failure) {
            fail(failure.message());
        }
        temporary_ = target_.parent_path() / fmt::format("quantlens-{:08x}.partial", std::random_device()());
        descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (descriptor_ < 0) {
        fail(lastSystemError());
    }
    if (exists && !temporary_.empty()) {
        ::fchmod(descriptor_, existing.st_mode & 0777);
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
    const bool replaces = !temporary_.empty();
    if ((replaces && ::fsync(descriptor_) != 0) || ::close(std::exchange(descriptor_, -1)) != 0 ||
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
