#pragma once

namespace quantlens {

class MainWindow;

/// Fills the menu bar, which holds every shortcut of the window.
void buildMenus(MainWindow& window);

}  // namespace quantlens
