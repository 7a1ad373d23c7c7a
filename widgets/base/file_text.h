#pragma once

#include <QString>

#include <filesystem>
#include <string_view>

/// Names and paths, between the library and Qt.
namespace quantlens {

/// A name from a file, made printable and cut to fit a line.
QString nameText(std::string_view name);
/// The same for the last part of a path.
QString fileNameText(const std::filesystem::path& path);

std::filesystem::path toPath(const QString& path);
QString fromPath(const std::filesystem::path& path);

}  // namespace quantlens
