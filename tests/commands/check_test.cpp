#include <QDir>
#include <QScopeGuard>
#include <QTest>

#include "tests/commands/product_files.h"
#include "tests/support/compiled_kernel.h"
#include "tests/support/suites.h"

namespace quantlens::test {

class CheckCommandTest : public QObject {
    Q_OBJECT

    TestFolder folder_;
    std::string library_;

    [[nodiscard]] CommandResult check(const std::string& symbol, std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"check", "--library", library_, "--symbol", symbol, "--format", "q8_0"});
        return run(options);
    }

    static QStringList codeBlocks(const QString& page, const QString& language) {
        QStringList blocks = page.split("```" + language + "\n").sliced(1);
        for (QString& block : blocks) {
            block.truncate(block.indexOf("```"));
        }
        return blocks;
    }

private slots:
    void initTestCase() { library_ = compileKernel(folder_, "libsamples.so", kSampleKernels); }

    void theWalkThroughRunsAsItIsWritten() {
        const QString page = QString::fromStdString(contentsOfFile(QUANTLENS_SOURCE_DIR "/docs/debugging.md"));
        const QStringList commands = codeBlocks(page, "sh")[0].split('\n');
        const auto restoreFolder = qScopeGuard([before = QDir::currentPath()] { QDir::setCurrent(before); });
        QDir::setCurrent((folder_ / "").c_str());
        const auto buildAndCheck = [&](const QString& source) {
            folder_.write("kernel.c", source.toStdString());
            const QStringList words = QProcess::splitCommand(commands[0]);
            return QProcess::execute(words[0], words.sliced(1)) == 0 ? runLine(commands[1].toStdString())
                                                                     : CommandResult{-1};
        };

        QString source = codeBlocks(page, "c")[0];
        const CommandResult broken = buildAndCheck(source);
        QCOMPARE(broken.status, kExitFinding);
        const QString shown = codeBlocks(page, "text")[0];
        for (const QString& passage : shown.split("[…]")) {
            QVERIFY2(QString::fromStdString(broken.output).simplified().contains(passage.simplified()),
                     broken.output.c_str());
        }
        const std::string replay = shown.trimmed().split('\n').back().trimmed().toStdString();
        QCOMPARE(runLine(replay).status, kExitFinding);

        const QStringList change = codeBlocks(page, "diff")[0].split('\n');
        const CommandResult mended = buildAndCheck(source.replace(change[0].sliced(1), change[1].sliced(1)));
        QCOMPARE(mended.status, kExitAgrees);
        QCOMPARE(mended.output.c_str(), codeBlocks(page, "text")[1]);
        QCOMPARE(runLine(replay).status, kExitAgrees);
    }

    void whatAKernelPrintsStaysOutOfTheJson() {
        const nlohmann::json result = check("prints", {"--json"}).json();
        QVERIFY(result["diverged"] == 0 && result["causes"].empty() && result["crashed"] == false);
    }

    void theOrderDecidesWhichKernelIsRight() {
        QCOMPARE(check("otherOrder", {"--order", "input-block-major"}).status, kExitAgrees);
        QVERIFY(check("right", {"--order", "input-block-major", "--json"}).json()["causes"] ==
                nlohmann::json::array({"input-block-major-read-as-canonical"}));
    }

    void crashesHangsAndNansAreFindings() {
        const CommandResult crash = check("followsNull", {"--json"});
        QVERIFY(crash.status == kExitFinding && crash.json()["crashed"] == true && crash.json()["causes"].empty());
        const CommandResult hang = check("hangs", {"--time-limit", "0.2"});
        QVERIFY(hang.status == kExitFinding && hang.prints("endless loop"));
        const CommandResult nans = check("allNan");
        QVERIFY(nans.status == kExitFinding && nans.prints("every output is NaN"));
        QVERIFY(check("absent").refusesWith("no symbol 'absent'"));
        QVERIFY(check("right", {"--time-limit", "soon"}).refusesWith("--time-limit"));
    }

    void anExportReplaysACrashAndOverwritesNothing() {
        const std::string target = folder_ / "crash";
        const nlohmann::json result = check("writesPastY", {"--export", target, "--json"}).json();
        QVERIFY(runLine(result["replay"]).prints("past the end of y"));
        const std::string before = contentsOfFile(target + "/x.npy");
        const CommandResult again = check("flushes", {"--export", target});
        QVERIFY(again.refusesWith("exists already") && again.prints("Cause: subnormal-scales-flushed"));
        QCOMPARE(contentsOfFile(target + "/x.npy"), before);
    }
};

QUANTLENS_TEST(CheckCommandTest)

}  // namespace quantlens::test

#include "check_test.moc"
