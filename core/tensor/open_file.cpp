#include "core/tensor/open_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/support/error.h"

namespace quantlens {

OpenFile::OpenFile(const std::filesystem::path& path)
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    : path_(path), descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    const auto refuse = [&](const std::string& cause) {
        ::close(descriptor_);
        throw Error(fmt::format("cannot open {}: {}", path.string(), cause));
    };
    struct stat status{};
    if (descriptor_ < 0 || ::fstat(descriptor_, &status) != 0) {
        refuse(std::generic_category().message(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        refuse(S_ISDIR(status.st_mode) ? "it is a directory" : "it is not a regular file");
    }
    size_ = status.st_size;
    if (size_ > 0) {
        mapping_ = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, descriptor_, 0);
        if (mapping_ == MAP_FAILED) {
            refuse(std::generic_category().message(errno));
        }
    }
}

OpenFile::~OpenFile() {
    if (mapping_ != nullptr) {
        ::munmap(mapping_, size_);
    }
    ::close(descriptor_);
}

void OpenFile::read(std::int64_t offset, std::span<std::byte> destination) const {
    while (!destination.empty()) {
        const ssize_t count = ::pread(descriptor_, destination.data(), destination.size(), offset);
        if (count < 0 && errno == EINTR) {
            continue;
        }
        if (count <= 0) {
            throw Error(
                fmt::format("cannot read {}: {}", path_.string(),
                            count == 0 ? "it was truncated while open" : std::generic_category().message(errno)));
        }
        destination = destination.subspan(count);
        offset += count;
    }
}

}  // namespace quantlens
