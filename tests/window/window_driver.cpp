#include "tests/window/window_driver.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QPushButton>
#include <QTableView>
#include <QTextEdit>

#include "app/controls/banner.h"
#include "app/controls/sight.h"
#include "core/io/sample_model.h"
#include "widgets/base/file_text.h"
#include "widgets/canvas/cell_canvas.h"

namespace quantlens::test {
namespace {

[[noreturn]] void reportMissing(const QString& what) {
    qWarning("the window has no %s", qPrintable(what));
    throw Error("the window has no " + what.toStdString());
}

QAction* itemNamed(const QWidget& menu, const QString& text) {
    for (QAction* action : menu.actions()) {
        if (action->text().remove('&').startsWith(text) && action->isEnabled() && !action->isSeparator()) {
            return action;
        }
    }
    reportMissing("enabled menu item " + text);
}

}  // namespace

WindowDriver::WindowDriver(Preferences preferences) : window(std::move(preferences)) {
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    if (!window.preferences().value("geometry").isValid()) {
        window.resize(1366, 700);
        window.resetLayout();
    }
    workspace.setModel(sampleModel());
    window.show();
    settle();
}

void WindowDriver::settle() {
    window.settle();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

QWidget* WindowDriver::search(const QString& name, const QMetaObject& type) {
    QWidget* found = nullptr;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        const auto* button = qobject_cast<QAbstractButton*>(widget);
        const bool named =
            widget->accessibleName() == name || (button != nullptr && button->text().remove('&') == name);
        // The last is the innermost, and a dialog comes after the window's own widgets.
        if (named && type.cast(widget) != nullptr && isInSight(*widget)) {
            found = widget;
        }
    }
    return found;
}

QWidget& WindowDriver::findWidget(const QString& name, const QMetaObject& type) {
    QWidget* found = search(name, type);
    if (found == nullptr) {
        reportMissing(QString("visible %1 named %2").arg(type.className(), name));
    }
    return *found;
}

bool WindowDriver::shows(const QString& name) {
    return search(name, QWidget::staticMetaObject) != nullptr;
}

QString WindowDriver::textOf(const QString& name) {
    QWidget& widget = find(name);
    if (const auto* banner = qobject_cast<Banner*>(&widget)) {
        return banner->text();
    }
    return widget.property(qobject_cast<QTextEdit*>(&widget) != nullptr ? "plainText" : "text").toString();
}

QString WindowDriver::rowOf(const QString& table, int row) {
    const QAbstractItemModel& model = *find<QTableView>(table).model();
    QStringList cells;
    for (int column = 0; column < model.columnCount(); ++column) {
        cells << model.index(row, column).data().toString();
    }
    return cells.join(" | ");
}

void WindowDriver::click(const QString& button) {
    QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton);
    settle();
}

void WindowDriver::press(const QKeySequence& keys) {
    window.activateWindow();
    if (!QTest::qWaitFor([this] { return QGuiApplication::focusWindow() == window.windowHandle(); })) {
        reportMissing("focus");
    }
    QTest::keySequence(window.focusWidget() != nullptr ? window.focusWidget() : &window, keys);
    settle();
}

void WindowDriver::type(const QString& field, const QString& text) {
    QWidget& widget = find(field);
    widget.setFocus();
    QTest::keySequence(&widget, QKeySequence::SelectAll);
    QTest::keyClicks(&widget, text);
    settle();
}

void WindowDriver::typePath(const QString& field, const std::filesystem::path& path) {
    find<QLineEdit>(field).setText(fromPath(path));
}

void WindowDriver::choose(const QString& comboBox, const QString& item) {
    auto& box = find<QComboBox>(comboBox);
    const int wanted = box.findText(item, Qt::MatchStartsWith);
    if (wanted < 0) {
        reportMissing(item + " in " + comboBox);
    }
    box.showPopup();
    box.view()->setCurrentIndex(box.model()->index(wanted, 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
    settle();
}

void WindowDriver::chooseFromButton(const QString& button, const QStringList& items) {
    // A click on the button would not return until its menu had closed.
    auto& opener = find<QPushButton>(button);
    opener.menu()->popup(opener.mapToGlobal(QPoint()));
    chooseFromPopup(items);
}

void WindowDriver::chooseFromMenuBar(QStringList items) {
    QMenuBar& bar = *window.menuBar();
    QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.actionGeometry(itemNamed(bar, items.takeFirst())).center());
    chooseFromPopup(items);
}

void WindowDriver::chooseFromPopup(const QStringList& items) {
    for (const QString& item : items) {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        if (menu == nullptr) {
            reportMissing("open menu for " + item);
        }
        menu->setActiveAction(itemNamed(*menu, item));
        if (QApplication::activePopupWidget() == menu) {
            QTest::keyClick(menu, Qt::Key_Return);
        }
    }
    settle();
}

void WindowDriver::clickRow(const QString& table, int row, Qt::KeyboardModifiers modifiers) {
    auto& view = find<QTableView>(table);
    const QModelIndex index = view.model()->index(row, 0);
    view.scrollTo(index);
    view.setFocus();
    QTest::mouseClick(view.viewport(), Qt::LeftButton, modifiers, view.visualRect(index).center());
    settle();
}

void WindowDriver::clickCell(const QString& canvas, Cell cell) {
    auto& view = find<CellCanvas>(canvas);
    view.closeUp(cell);
    view.setFocus();
    QTest::mouseClick(&view, Qt::LeftButton, {}, view.viewport().toScreen(cell).center().toPoint());
    settle();
}

void WindowDriver::selectTensor(const QString& filter) {
    press(QKeySequence::Find);
    type("Tensor filter", filter);
    press(Qt::Key_Return);
}

void WindowDriver::answerFileDialog(const std::filesystem::path& path) {
    auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr) {
        reportMissing("file dialog");
    }
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(fromPath(path));
    QTest::keyClick(name, Qt::Key_Return);
    settle();
}

void WindowDriver::open(const std::filesystem::path& path) {
    press(QKeySequence::Open);
    answerFileDialog(path);
}

void WindowDriver::drop(const std::vector<std::filesystem::path>& files) {
    QList<QUrl> urls;
    for (const std::filesystem::path& path : files) {
        urls << QUrl::fromLocalFile(fromPath(path));
    }
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &enter);
    QCoreApplication::sendEvent(&window, &release);
    settle();
    settle();
}

const RunRecord& WindowDriver::run() {
    if (!workspace.selection().run) {
        reportMissing("selected run");
    }
    return *workspace.selection().run;
}

}  // namespace quantlens::test
