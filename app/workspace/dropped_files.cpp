#include "app/workspace/dropped_files.h"

#include <QFile>
#include <QFileInfo>

#include <algorithm>

#include "core/io/arrays.h"
#include "core/io/model.h"
#include "widgets/base/file_text.h"

namespace quantlens {
namespace {

/// Reads only the header.
std::optional<Shape> shapeOfNpy(const std::filesystem::path& path) {
    try {
        return isNpyFile(path) ? std::optional(Model::open(path).tensors().front().shape) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool shapesFit(const ComparisonFiles& files, const WeightPtr& selected) {
    if (files.weight.empty() && !selected) {
        return false;
    }
    const std::optional<Shape> weight = files.weight.empty() ? selected->view.shape() : shapeOfNpy(files.weight);
    const std::optional<Shape> x = shapeOfNpy(files.input);
    const std::optional<Shape> y = shapeOfNpy(files.output);
    return weight && x && y && x->columns() == weight->columns() && y->columns() == weight->rows() &&
           x->rows() == y->rows();
}

}  // namespace

FileContent contentOf(const std::filesystem::path& path) {
    constexpr int kStartBytes = 64;
    QFile file(fromPath(path));
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly)) {
        return FileContent::Model;
    }
    if (isNpyFile(path)) {
        return FileContent::Npy;
    }
    const QByteArray start = file.read(kStartBytes);
    if (start.startsWith("\177ELF")) {
        return FileContent::Library;
    }
    // Bare numbers have no mark of their own, so only a name can suggest them.
    const bool namedRaw = QStringList{"bin", "raw", "f32", "dat", "dump"}.contains(QFileInfo(file).suffix().toLower());
    return namedRaw && !start.startsWith("GGUF") ? FileContent::Raw : FileContent::Model;
}

ComparisonFiles sortArrays(std::vector<std::filesystem::path> arrays, const WeightPtr& selected) {
    const auto inThisOrder = [&] {
        return ComparisonFiles{arrays.size() > 2 ? arrays.front() : "", arrays[arrays.size() - 2], arrays.back()};
    };
    // Where the shapes cannot tell, the usual names do: w, x and y, or input and output, are in alphabetical order.
    std::ranges::sort(arrays);
    ComparisonFiles best = inThisOrder();
    int ways = 0;
    do {
        if (shapesFit(inThisOrder(), selected) && ++ways == 1) {
            best = inThisOrder();
        }
    } while (std::ranges::next_permutation(arrays).found);
    best.certain = ways == 1;
    return best;
}

}  // namespace quantlens
