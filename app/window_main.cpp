#include "app/window_main.h"

#include <fmt/format.h>

#include <QApplication>
#include <QBuffer>
#include <QCommandLineParser>
#include <QDBusConnection>
#include <QDir>
#include <QIcon>
#include <QLoggingCategory>
#include <QSettings>

#include "app/commands/commands.h"
#include "app/window/main_window.h"
#include "app/workspace/workspace.h"
#include "core/io/arrays.h"
#include "core/io/sample_model.h"
#include "core/support/text.h"
#include "widgets/base/file_text.h"

namespace quantlens {
namespace {

struct WindowOptions {
    std::filesystem::path file;
    std::string tensor;
    std::optional<std::string> lesson;
    std::optional<std::filesystem::path> screenshot;
    std::optional<QSize> size;
    std::optional<Appearance> appearance;
    /// A launcher has no terminal to show an error in.
    bool stay = false;
};

WindowOptions parseWindowOptions(const QStringList& arguments) {
    constexpr std::int64_t kLongestSide = 8192;
    QCommandLineParser parser;
    for (const char* name : {"tensor", "lesson", "screenshot", "size", "theme"}) {
        parser.addOption({name, {}, "value"});
    }
    parser.addOption(QCommandLineOption("stay"));
    if (!parser.parse(arguments)) {
        throw Error(parser.errorText().toStdString() + " See quantlens --help.");
    }
    const QStringList files = parser.positionalArguments();
    if (files.size() > 1) {
        throw Error(fmt::format("{} is not a command, and the window opens one file. See quantlens --help.",
                                quotedName(files.front().toStdString())));
    }
    WindowOptions options{toPath(files.value(0)), parser.value("tensor").toStdString()};
    options.stay = parser.isSet("stay") && !parser.isSet("screenshot");
    if (parser.isSet("lesson")) {
        options.lesson = parser.value("lesson").toStdString();
    }
    if (parser.isSet("screenshot")) {
        options.screenshot = toPath(parser.value("screenshot"));
        options.size = QSize(1600, 960);
    }
    if (parser.isSet("size")) {
        const Shape size = parseShape(parser.value("size").toStdString());
        if (size.rank() != 2 || std::ranges::min(size) < 1 || std::ranges::max(size) > kLongestSide) {
            throw Error(fmt::format("--size takes WIDTHxHEIGHT, each from 1 to {}", kLongestSide));
        }
        options.size = QSize(static_cast<int>(size[0]), static_cast<int>(size[1]));
    }
    if (parser.isSet("theme")) {
        options.appearance = parseName(kAppearances, parser.value("theme").toStdString(), "theme");
    }
    return options;
}

/// Qt aborts the process where it finds no display, so that has to be seen first.
bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
}

void describeApplication() {
    QApplication::setApplicationName("quantlens");
    QApplication::setApplicationDisplayName("QuantLens");
    QApplication::setApplicationVersion(QUANTLENS_VERSION);
    QApplication::setDesktopFileName("quantlens");
    QIcon icon;
    for (const QFileInfo& file : QDir(":/icons").entryInfoList()) {
        icon.addFile(file.filePath());
    }
    QApplication::setWindowIcon(icon);
}

/// Handles events until the work is done, and throws what failed.
void finishWork(Workspace& workspace, const std::function<void()>& start) {
    QString failure;
    const QObject listener;
    QObject::connect(&workspace, &Workspace::failed, &listener, [&](const QString& message) { failure = message; });
    start();
    workspace.jobs().waitUntilIdle();
    if (!failure.isEmpty()) {
        throw Error(failure.toStdString());
    }
}

void openFirstModel(Workspace& workspace, const WindowOptions& options) {
    try {
        finishWork(workspace, [&] {
            if (options.file.empty()) {
                workspace.setModel(sampleModel(), options.tensor);
            } else {
                workspace.open(options.file, options.tensor);
            }
        });
    } catch (const Error& error) {
        if (!options.stay) {
            throw;
        }
        workspace.setModel(sampleModel());
        emit workspace.failed(error.what(), QObject::tr("The sample is shown instead."));
    }
}

void saveScreenshot(MainWindow& window, const std::filesystem::path& path) {
    OutputFile file(path, window.workspace().model().inputPaths());
    finishWork(window.workspace(), [] {});
    window.settle();
    QBuffer png;
    window.grab().save(&png, "PNG");
    file.write(std::string_view(png.data().constData(), png.data().size()));
    file.commit();
}

int showWindow(int& argc, char** argv) {
    // Past this, a first run that nobody asked for would keep the machine busy for seconds.
    constexpr std::int64_t kMostWeightsRunUnasked = std::int64_t{1} << 25;
    const bool forScreenshot =
        std::any_of(argv, argv + argc, [](std::string_view word) { return word.starts_with("--screenshot"); });
    const bool displayFound = forScreenshot || hasDisplay();
    if (forScreenshot || !displayFound) {
        // Without a display, a mistyped command or a bad file is still the more useful thing to report.
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // That platform warns of each thing that it does not do.
        QLoggingCategory::setFilterRules("default.warning=false");
    }
    const QApplication application(argc, argv);
    describeApplication();
    const WindowOptions options = parseWindowOptions(QApplication::arguments());

    QSettings settings("quantlens", "quantlens");
    const bool onDesktop = displayFound && !options.screenshot;
    MainWindow window(Preferences(onDesktop ? &settings : nullptr));
    if (options.appearance) {
        window.colors().choose(*options.appearance);
    }
    if (onDesktop) {
        window.colors().followDesktop(QDBusConnection::sessionBus());
    }
    if (options.size) {
        window.resize(*options.size);
        window.resetLayout();
    }
    Workspace& workspace = window.workspace();
    openFirstModel(workspace, options);
    if (options.lesson) {
        window.startLesson(*options.lesson);
    } else if (const WeightPtr& weight = workspace.weight();
               weight && (options.file.empty() || weight->isInFile()) &&
               (options.screenshot || weight->view.shape().elementCount() <= kMostWeightsRunUnasked)) {
        workspace.run();
    }
    if (!displayFound) {
        throw Error(
            "there is no display to open the window on. The commands (see quantlens --help) and "
            "--screenshot OUT.png need none.");
    }
    window.show();
    if (options.lesson) {
        // A dock that is raised before its window is on screen does not stay in front.
        window.reveal(Panel::Lessons);
    }
    if (options.screenshot) {
        saveScreenshot(window, *options.screenshot);
        return kExitAgrees;
    }
    return QApplication::exec();
}

}  // namespace

int runWindow(int& argc, char** argv) {
    try {
        return showWindow(argc, argv);
    } catch (const std::exception& error) {
        fmt::print(stderr, "quantlens: {}\n", printableLines(error.what()));
        return kExitCannotRun;
    }
}

}  // namespace quantlens
