#include "widgets/base/file_text.h"

#include <QFile>

#include "core/support/text.h"
#include "widgets/base/text.h"

namespace quantlens {

QString nameText(std::string_view name) {
    constexpr std::size_t kLongestName = 120;
    return toQString(printable(shortened(name, kLongestName)));
}

QString fileNameText(const std::filesystem::path& path) {
    return nameText(path.filename().string());
}

std::filesystem::path toPath(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

QString fromPath(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}

}  // namespace quantlens
