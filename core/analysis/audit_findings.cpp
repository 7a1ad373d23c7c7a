#include "core/analysis/audit_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/format/fields.h"
#include "core/support/arithmetic.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// The MX specification makes this exponent NaN, and ggml's validator refuses it, though its decoder does not.
constexpr std::uint64_t kNanExponent = 0xFF;

bool hasNonFiniteFloat(const Format& format, const std::byte* block) {
    for (const Field& field : format.fields) {
        for (int item = 0; field.isFloat() && item < field.count; ++item) {
            const std::uint64_t stored = readItem(field, item, block);
            if (field.encoding == Encoding::E8M0 ? stored == kNanExponent : !std::isfinite(itemValue(field, stored))) {
                return true;
            }
        }
    }
    return false;
}

std::string describeBadBlocks(const AuditRow& row) {
    const BadBlock& first = row.badBlocks.front();

    const std::string what = row.tensor.format->isPacked()
                                 ? counted(row.badBlockCount, "block") + " with a NaN or infinite scale"
                                 : counted(row.badBlockCount, "NaN or infinite weight");
    return fmt::format("has {}, {}at ({}, {}){}", what, row.badBlockCount == 1 ? "" : "the first ", first.at.row,
                       first.at.block, first.matrix ? fmt::format(" of matrix {}", *first.matrix) : "");
}

}  // namespace

std::vector<std::vector<std::string>> fileLayoutFindings(const Model& model) {
    const std::span<const TensorInfo> tensors = model.tensors();
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < tensors.size(); ++index) {
        if (tensors[index].bytes > 0) {
            order.push_back(index);
        }
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return std::pair(tensors[i].file, tensors[i].offset); });

    std::vector<std::vector<std::string>> findings(tensors.size());
    // Of the tensors so far, the one that reaches furthest, since it may cover several of the next.
    std::size_t furthest = order.empty() ? 0 : order.front();
    for (const std::size_t index : order) {
        const TensorInfo& before = tensors[furthest];
        const TensorInfo& tensor = tensors[index];
        const std::int64_t alignment = model.files()[tensor.file].alignment;
        if (tensor.offset % alignment != 0) {
            findings[index].push_back(fmt::format("does not start at a multiple of the alignment, {}", alignment));
        }
        if (index == furthest || tensor.file != before.file) {
            furthest = index;
            continue;
        }
        const std::int64_t end = before.offset + before.bytes;
        if (tensor.offset < end) {
            const std::string shared = counted(std::min(end - tensor.offset, tensor.bytes), "byte");
            findings[index].push_back(fmt::format("overlaps {} by {}", quotedName(before.name), shared));
            if (findings[furthest].size() < 4) {
                findings[furthest].push_back(fmt::format("overlaps {} by {}", quotedName(tensor.name), shared));
            }
        } else if (tensor.offset > roundUp(end, alignment) && before.problem.empty()) {
            findings[furthest].push_back(
                fmt::format("has the wrong size: its format and shape take {} bytes, and the file gives it {}",
                            grouped(before.bytes), grouped(tensor.offset - before.offset)));
        }
        furthest = tensor.offset + tensor.bytes > end ? index : furthest;
    }
    return findings;
}

bool hidesNanScales(const Format& format) {
    return std::ranges::count(format.fields, Encoding::E8M0, &Field::encoding) > 0;
}

void locateBadBlocks(const TensorView& tensor, const Progress& progress, AuditRow& row) {
    const Format& format = tensor.format();
    const BlockGrid grid = tensor.storage().grid();
    const std::int64_t matrixRows = grid.rows / matrixCount(tensor.shape());
    constexpr std::int64_t kBlocksAtOnce = 4096;
    std::vector<std::byte> blocks(kBlocksAtOnce * format.blockBytes);
    for (std::int64_t gridRow = 0; gridRow < grid.rows; ++gridRow) {
        for (std::int64_t first = 0; first < grid.blocksPerRow; first += kBlocksAtOnce) {
            progress.throwIfCancelled();
            const std::int64_t count = std::min(kBlocksAtOnce, grid.blocksPerRow - first);
            tensor.storage().copyBlocks({gridRow, first}, std::span(blocks).first(count * format.blockBytes));
            for (std::int64_t i = 0; i < count; ++i) {
                if (hasNonFiniteFloat(format, &blocks[i * format.blockBytes]) &&
                    std::cmp_less_equal(++row.badBlockCount, kLocatedBadBlocks)) {
                    row.badBlocks.push_back({tensor.rank() > 2 ? std::optional(gridRow / matrixRows) : std::nullopt,
                                             {gridRow % matrixRows, first + i}});
                }
            }
        }
    }
    if (row.badBlockCount > 0) {
        row.findings.push_back(describeBadBlocks(row));
    }
}

}  // namespace quantlens
