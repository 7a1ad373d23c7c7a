#pragma once

#include <QString>

#include <filesystem>
#include <functional>

class QWidget;

/// Ways to ask for a file. None of them blocks.
namespace quantlens {

using PathHandler = std::function<void(const std::filesystem::path&)>;

void askToOpen(QWidget* parent, const QString& title, const QString& filter, const PathHandler& chosen,
               const QString& folder = {});
/// The suffix of `suggestion` is added to a name that has none.
void askToSave(QWidget* parent, const QString& title, const QString& suggestion, const PathHandler& chosen);

}  // namespace quantlens
