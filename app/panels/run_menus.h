#pragma once

#include <QString>

#include <functional>

class QMenu;

/// The run bar's menus, and the words on the buttons that open them.
namespace quantlens {

class Workspace;
struct ActivationSpec;
struct RunSettings;

void fillActivationMenu(QMenu& menu, Workspace& workspace, const std::function<void()>& askForFile);
void fillPackMenu(QMenu& menu, Workspace& workspace);
void fillFaultMenu(QMenu& menu, Workspace& workspace);

/// Such as "gaussian" or "ones, rank 3, strided".
QString activationWords(const ActivationSpec& activation);
/// Such as "all" or "3 of 4, strict".
QString packWords(const RunSettings& settings);

}  // namespace quantlens
