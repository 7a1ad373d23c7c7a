#pragma once

#include <QTest>

#include <filesystem>
#include <vector>

#include "app/window/main_window.h"
#include "app/workspace/workspace.h"

namespace quantlens::test {

/// A real window on the sample, worked as a user would: widgets are found by the names that a screen reader gives
/// them, and get clicks and keys. Each action returns once the window has settled. A name that is missing throws.
class WindowDriver {
public:
    explicit WindowDriver(Preferences preferences = Preferences());

    /// Visible, in the window or in one of its dialogs.
    template <class Widget = QWidget>
    [[nodiscard]] Widget& find(const QString& name) {
        return static_cast<Widget&>(findWidget(name, Widget::staticMetaObject));
    }
    [[nodiscard]] bool shows(const QString& name);
    /// What a banner, a label or a text view says.
    [[nodiscard]] QString textOf(const QString& name);
    /// The row's cells, parted by " | ".
    [[nodiscard]] QString rowOf(const QString& table, int row);

    void click(const QString& button);
    void press(const QKeySequence& keys);
    /// Replaces what the field holds.
    void type(const QString& field, const QString& text);
    void typePath(const QString& field, const std::filesystem::path& path);
    void choose(const QString& comboBox, const QString& item);
    /// Opens a button's menu, and clicks through items and submenus.
    void chooseFromButton(const QString& button, const QStringList& items);
    /// The same for the menu bar, as in {"File", "Reload"}.
    void chooseFromMenuBar(QStringList items);
    void chooseFromPopup(const QStringList& items);
    void clickRow(const QString& table, int row, Qt::KeyboardModifiers modifiers = {});
    void clickCell(const QString& canvas, Cell cell);
    void selectTensor(const QString& filter);
    void answerFileDialog(const std::filesystem::path& path);
    void open(const std::filesystem::path& path);
    void drop(const std::vector<std::filesystem::path>& files);

    /// The selected run. It throws if there is none.
    [[nodiscard]] const RunRecord& run();
    [[nodiscard]] int runCount() { return static_cast<int>(workspace.runs().all().size()); }

    MainWindow window;
    Workspace& workspace = window.workspace();

private:
    QWidget* search(const QString& name, const QMetaObject& type);
    QWidget& findWidget(const QString& name, const QMetaObject& type);
    void settle();
};

}  // namespace quantlens::test

#define VERIFY_HAS(text, words)                                   \
    do {                                                          \
        const QString searched = (text);                          \
        QVERIFY2(searched.contains(words), qPrintable(searched)); \
    } while (false)
