#include <QStandardPaths>
#include <QTest>

#include "tests/commands/run_command.h"
#include "tests/support/suites.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

class LessonsCommandTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { QStandardPaths::setTestModeEnabled(true); }
    void cleanup() { qunsetenv("QUANTLENS_LESSONS"); }

    void listsIdsAndTitles() {
        const CommandResult result = run({"lessons", "--json"});
        QCOMPARE(result.status, kExitAgrees);
        QVERIFY(result.json()["lessons"].size() >= 10);
        QCOMPARE(result.json()["lessons"][0]["id"].get<std::string>(), "two-orders");
        QVERIFY(run({"lessons"}).prints(result.json()["lessons"][9]["title"].get<std::string>()));
    }

    void aMalformedFileIsNamedAndHidesNoOther() {
        const TestFolder folder;
        qputenv("QUANTLENS_LESSONS", folder.write("mine.json", R"({"title": "Mine"})").parent_path().c_str());
        const CommandResult result = run({"lessons"});
        QVERIFY(result.refusesWith("mine.json: \"steps\" must be a list"));
        QVERIFY(result.prints("two-orders"));
    }
};

QUANTLENS_TEST(LessonsCommandTest)

}  // namespace quantlens::test

#include "lessons_command_test.moc"
