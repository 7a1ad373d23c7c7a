#include <QAccessible>
#include <QDockWidget>
#include <QMenuBar>
#include <QSettings>

#include "app/controls/sight.h"
#include "app/controls/spotlight.h"
#include "tests/support/suites.h"
#include "tests/window/window_driver.h"
#include "tests/window/window_files.h"
#include "widgets/base/file_text.h"

namespace quantlens::test {

class DesktopTest : public QObject {
    Q_OBJECT

private slots:
    void layoutAndRecentFilesAreRememberedAndCanBeReset() {
        const WindowFiles files;
        QSettings store(fromPath(files.folder / "settings.ini"), QSettings::IniFormat);
        {
            WindowDriver user{Preferences(&store)};
            user.open(files.model);
            user.window.findChild<QDockWidget*>("inspector")->close();
            user.window.close();
        }
        WindowDriver user{Preferences(&store)};
        QVERIFY(!user.shows("Block inspector"));
        user.chooseFromMenuBar({"View", "Reset Layout"});
        QVERIFY(user.shows("Block inspector"));
        user.chooseFromMenuBar({"File", "Open Recent", fromPath(files.model)});
        QCOMPARE(user.workspace.model().path(), files.model);
    }

    void everyPanelCanBePointedAtAndFitsASmallScreen() {
        WindowDriver user;
        user.selectTensor("output.weight f32");
        user.choose("Quantize", "Q4_K");
        user.click("Run");
        for (const auto& [panel, name] : kPanels) {
            user.window.pointAt(panel);
            user.window.settle();
            QVERIFY2(isInSight(user.window.widgetOf(panel)), name.data());
            QCOMPARE(user.window.findChildren<Spotlight*>().size(), 1);
            QCOMPARE(user.window.size(), QSize(1366, 700));
        }
    }

    void whateverTabReachesHasAName() {
        WindowDriver user;
        user.click("Run");
        QStringList reached;
        for (const auto& [panel, name] : kPanels) {
            user.window.focusOn(panel);
            user.press(Qt::Key_Tab);
            const QWidget* first = user.window.focusWidget();
            for (int step = 0; step == 0 || (user.window.focusWidget() != first && step < 80); ++step) {
                QWidget* widget = user.window.focusWidget();
                const QString spoken = widget->accessibleName().isEmpty()
                                           ? QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name)
                                           : widget->accessibleName();
                QVERIFY2(!spoken.isEmpty(), widget->metaObject()->className());
                reached << spoken;
                QTest::keyClick(widget, Qt::Key_Tab);
            }
            QVERIFY2(user.window.focusWidget() == first, "Tab never comes back");
        }
        for (const char* name :
             {"Tensors", "Rows", "Fault", "Run", "Runs", "Divergence map", "Side by side with", "Diagnosis"}) {
            QVERIFY2(reached.contains(name), name);
        }
    }

    void noTwoActionsShareAShortcutOrAMnemonic() {
        WindowDriver user;
        QSet<QKeySequence> shortcuts;
        for (const QAction* title : user.window.menuBar()->actions()) {
            QSet<QKeySequence> mnemonics;
            for (const QAction* action : title->menu()->actions()) {
                const QKeySequence mnemonic = QKeySequence::mnemonic(action->text());
                QVERIFY2(action->isSeparator() || !mnemonics.contains(mnemonic), qPrintable(action->text()));
                mnemonics << mnemonic;
                for (const QKeySequence& keys : action->shortcuts()) {
                    QVERIFY2(!shortcuts.contains(keys), qPrintable(action->text()));
                    shortcuts << keys;
                }
            }
        }
    }

    void escapeCancelsARunAndKeepsTheEarlierOnes() {
        WindowDriver user;
        user.click("Run");
        user.press(Qt::Key_F9);
        user.workspace.runAllKernels();
        QTest::keyClick(&user.window, Qt::Key_Escape);
        QVERIFY(!user.workspace.jobs().busy());
        const int kept = user.runCount();
        user.click("Run");
        QCOMPARE(user.runCount(), kept + 1);
        QVERIFY(user.workspace.runs().numbered(1));
        QVERIFY(!user.shows("Error"));
    }
};

QUANTLENS_TEST(DesktopTest)

}  // namespace quantlens::test

#include "desktop_test.moc"
