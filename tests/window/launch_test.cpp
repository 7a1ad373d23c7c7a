#include <QImage>
#include <QProcess>
#include <QTest>

#include "tests/support/suites.h"
#include "tests/window/window_files.h"
#include "widgets/base/file_text.h"

namespace quantlens::test {

/// The program itself, with no display.
class LaunchTest : public QObject {
    Q_OBJECT

    /// The exit status, a colon, and standard error.
    static QString launch(const QStringList& arguments) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
            environment.remove(name);
        }
        QProcess program;
        program.setProcessEnvironment(environment);
        program.start(QCoreApplication::applicationDirPath() + "/../quantlens", arguments);
        program.waitForFinished(-1);
        return QString("%1: %2").arg(program.exitCode()).arg(QString(program.readAllStandardError()));
    }

private slots:
    void aScreenshotHasTheSizeAndThemeThatWereAskedFor() {
        const WindowFiles files;
        const QString png = fromPath(files.folder / "shot.png");
        QCOMPARE(launch({fromPath(files.model), "--tensor", "blk.1.down", "--screenshot", png, "--size", "1366x768",
                         "--theme", "dark"}),
                 "0: ");
        const QImage shot(png);
        QCOMPARE(shot.size(), QSize(1366, 768));
        QVERIFY(shot.pixelColor(1000, 5).lightness() < 100);
    }

    void badInputExitsWithTwoAndWritesNothing() {
        const WindowFiles files;
        const QString model = fromPath(files.model);
        const QString png = fromPath(files.folder / "shot.png");
        const std::vector<std::pair<QStringList, QString>> cases{
            {{model + "x", "--screenshot", png}, "model.ggufx"},
            {{model, "--tensor", "blk.1.dwn", "--screenshot", png}, "blk.1.down"},
            {{"--lesson", "nothing", "--screenshot", png}, "nothing"},
            {{model, "--screenshot", model}, "model.gguf"},
            {{"--size", "5", "--screenshot", png}, "WIDTHxHEIGHT"},
            {{"--colour"}, "colour"},
            {{}, "no display"}};
        for (const auto& [arguments, words] : cases) {
            const QString result = launch(arguments);
            QVERIFY2(result.startsWith("2: quantlens: ") && result.contains(words), qPrintable(result));
        }
        QVERIFY(!QFile::exists(png));
        QCOMPARE(contentsOfFile(files.model), WindowFiles::modelBytes(1));
    }
};

QUANTLENS_TEST(LaunchTest)

}  // namespace quantlens::test

#include "launch_test.moc"
