#include "core/io/header_cursor.h"

#include <fmt/format.h>

#include <bit>

#include "core/io/header_limits.h"
#include "core/io/model_contents.h"
#include "core/support/text.h"

namespace quantlens {

static_assert(std::endian::native == std::endian::little, "the readers and the writers assume a little-endian CPU");

HeaderCursor::HeaderCursor(const ModelFile& file, std::int64_t position)
    : file_(file), bytes_(textOf(file).substr(0, kMaxGgufHeaderBytes)), position_(position) {}

void HeaderCursor::refuseOverrun(std::uint64_t count, std::uint64_t size) const {
    if (count > (kMaxGgufHeaderBytes - position_) / size) {
        refuseFile(file_, fmt::format("is malformed or too large: a count or string length of {} before byte {} passes "
                                      "the limit of {} bytes for a header",
                                      grouped(count), position_, grouped(kMaxGgufHeaderBytes)));
    }
    refuseFile(file_,
               fmt::format("is truncated, as by a cut download: it ends at byte {}, inside its header", bytes_.size()));
}

}  // namespace quantlens
