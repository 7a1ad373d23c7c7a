#include <QRegularExpression>
#include <QTest>

#include "tests/commands/run_command.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void everyCommandInTheOverviewHasHelp() {
        const QStringList lines = QString::fromStdString(run({"--help"}).output).split('\n');
        const QStringList commands = lines.filter(QRegularExpression("^  [a-z]"));
        QVERIFY(commands.size() >= 5);
        for (const QString& line : commands) {
            const std::string name = line.trimmed().section(' ', 0, 0).toStdString();
            const CommandResult result = run({name, "--help"});
            QCOMPARE(result.status, kExitAgrees);
            QVERIFY(result.prints("Usage: quantlens " + name) && result.prints("--json"));
        }
        QVERIFY(run({"--version"}).prints(QUANTLENS_VERSION));
    }

    void badUsageNamesTheCause() {
        QVERIFY(run({"lsit"}).refusesWith("did you mean 'list'?"));
        QVERIFY(run({"list"}).refusesWith("needs FILE"));
        QVERIFY(run({"list", "a", "b"}).refusesWith("unexpected argument 'b'"));
        QVERIFY(run({"list", "a", "--jsno"}).refusesWith("jsno"));
        QVERIFY(run({"audit", "a", "--rows", "1e3"}).refusesWith("--rows must be a whole number"));
    }

    void filesAndWindowOptionsGoToTheWindow() {
        using Words = std::vector<std::string>;
        QVERIFY(!isCommand(Words{}) && !isCommand(Words{"model.gguf"}) && !isCommand(Words{"--lesson", "list"}));
        QVERIFY(isCommand(Words{"list"}) && isCommand(Words{"lsit", "model.gguf"}));
    }
};

QUANTLENS_TEST(CommandsTest)

}  // namespace quantlens::test

#include "commands_test.moc"
