// How the real window responds, on a 128256 × 4096 weight and on a small one. It needs 900 MB in the temporary folder.
//
//     responsiveness_benchmark [RUNS]      RUNS is how many runs the memory is watched over; 1000 unless given
#include <fmt/format.h>

#include <QApplication>
#include <QFile>
#include <QFileDialog>
#include <QProcess>
#include <QTest>
#include <QWheelEvent>

#include <cstdio>
#include <ctime>

#include "app/window/main_window.h"
#include "app/window/session.h"
#include "app/workspace/workspace.h"
#include "core/analysis/synthetic_weight.h"
#include "core/format/table.h"
#include "core/io/gguf_writer.h"
#include "core/io/sample_model.h"
#include "tests/support/test_files.h"
#include "widgets/base/file_text.h"
#include "widgets/canvas/cell_canvas.h"
#include "widgets/grids/block_grids.h"

namespace quantlens::test {
namespace {

using Action = std::function<void()>;

double millisecondsOn(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

double wallMilliseconds() {
    return millisecondsOn(CLOCK_MONOTONIC);
}

double privateMegabytesNow() {
    QFile status("/proc/self/status");
    status.open(QIODevice::ReadOnly);
    return QString(status.readAll()).section("RssAnon:", 1).section("kB", 0, 0).toDouble() / 1024;
}

void handleEventsFor(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

/// A stall is the longest wait of a timer that is due every millisecond. Its processor time leaves out the time for
/// which the system ran other threads.
void timeAction(MainWindow& window, std::string_view name, const Action& action) {
    constexpr int kTimeForLateDrawing = 300;
    const double start = wallMilliseconds();
    std::array last{start, millisecondsOn(CLOCK_THREAD_CPUTIME_ID)};
    std::array stall{0.0, 0.0};
    QTimer heartbeat;
    heartbeat.setTimerType(Qt::PreciseTimer);
    heartbeat.callOnTimeout([&] {
        const std::array now{wallMilliseconds(), millisecondsOn(CLOCK_THREAD_CPUTIME_ID)};
        stall = {std::max(stall[0], now[0] - last[0]), std::max(stall[1], now[1] - last[1])};
        last = now;
    });
    heartbeat.start(1);
    action();
    window.workspace().jobs().waitUntilIdle();
    const double total = wallMilliseconds() - start;
    handleEventsFor(kTimeForLateDrawing);
    heartbeat.stop();
    window.settle();
    fmt::print("  {:<28}{:9.0f} ms   longest stall {:5.1f} ms ({:.1f} ms of processor)\n", name, total, stall[0],
               stall[1]);
}

/// A frame is one input event with all the painting that follows from it. They are sent 60 times a second.
void timeFrames(std::string_view name, const std::function<void(int)>& input) {
    constexpr int kFrames = 90;
    std::vector<double> frames;
    for (int frame = 0; frame < kFrames; ++frame) {
        const double start = wallMilliseconds();
        input(frame);
        QApplication::processEvents();
        frames.push_back(wallMilliseconds() - start);
        handleEventsFor(std::max(0, static_cast<int>(1000.0 / 60 - frames.back())));
    }
    std::ranges::sort(frames);
    fmt::print("  {:<28}{:9.1f} ms a frame, 95th percentile {:.1f} ms\n", name, frames[kFrames / 2],
               frames[kFrames * 95 / 100]);
}

void timeGestures(const std::string& name, CellCanvas& canvas) {
    const QPointF centre = canvas.rect().center();
    const auto send = [&](QEvent::Type type, int frame, Qt::MouseButtons buttons) {
        const QPointF at = centre + QPointF(frame - 45, (frame - 45) / 2.0);
        QMouseEvent event(type, at, canvas.mapToGlobal(at), type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                          buttons, {});
        QApplication::sendEvent(&canvas, &event);
    };
    timeFrames(name + ": hover", [&](int frame) { send(QEvent::MouseMove, frame, {}); });
    timeFrames(name + ": zoom", [&](int frame) {
        QWheelEvent event(centre, canvas.mapToGlobal(centre), {}, {0, frame % 30 < 20 ? 60 : -60}, {}, {},
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(&canvas, &event);
    });
    send(QEvent::MouseButtonPress, 0, Qt::LeftButton);
    timeFrames(name + ": pan", [&](int frame) { send(QEvent::MouseMove, frame, Qt::LeftButton); });
    send(QEvent::MouseButtonRelease, 0, {});
    timeFrames(name + ": arrow keys",
               [&](int frame) { QTest::keyClick(&canvas, frame % 2 == 0 ? Qt::Key_Down : Qt::Key_Right); });
    canvas.showAll();
}

/// Until the lane's thread is free again, and not merely until the window says so.
void timeCancel(MainWindow& window, std::string_view name, Lane lane, const Action& start) {
    Jobs& jobs = window.workspace().jobs();
    double longest = -1;
    for (const int delay : {0, 30, 150, 700}) {
        start();
        while (jobs.busy() && !jobs.busy(lane)) {
            handleEventsFor(1);
        }
        handleEventsFor(delay);
        if (jobs.busy(lane)) {
            const double asked = wallMilliseconds();
            jobs.cancelAll();
            jobs.start(
                lane, "", [](JobContext&) { return wallMilliseconds(); },
                [&](double free) { longest = std::max(longest, free - asked); });
        }
        window.settle();
    }
    fmt::print("  cancel {:<21}{}\n", name, longest < 0 ? "  over too soon" : fmt::format("{:9.0f} ms", longest));
}

void watchMemory(MainWindow& window, int runs) {
    Workspace& workspace = window.workspace();
    workspace.setSettings({});
    workspace.setActivation({.rows = 1});
    fmt::print("  private memory after runs  ");
    for (int run = 1; run <= runs; ++run) {
        workspace.run();
        window.settle();
        if (run % std::max(1, runs / 4) == 0) {
            fmt::print("  {}: {:.0f} MB", run, privateMegabytesNow());
        }
    }
    fmt::print("\n");
}

/// Opening Qt's file dialog is left out of the time.
void timeSaving(MainWindow& window, std::string_view name, void (Exports::*ask)(), const std::filesystem::path& path) {
    (window.session().exports.*ask)();
    auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
    dialog->hide();
    window.settle();
    timeAction(window, name, [&] { emit dialog->fileSelected(fromPath(path)); });
    delete dialog;
}

/// The selected run is one that diverges.
void timeFileActions(MainWindow& window, const TestFolder& folder) {
    timeSaving(window, "export the report", &Exports::saveReport, folder / "report.html");
    timeSaving(window, "save the weight", &Exports::saveWeight, folder / "copy.gguf");
    timeSaving(window, "export the case", &Exports::saveCase, folder / "case");
    timeAction(window, "copy as command", [&] { window.session().exports.copyCommand(); });
    timeAction(window, "save a grid as PNG", [&] { window.grids().leftGrid().savePng(fromPath(folder / "grid.png")); });
    timeAction(window, "compare and diagnose", [&] {
        window.workspace().compare({.input = folder / "case" / "x.npy", .output = folder / "case" / "y.npy"});
    });
}

void measureWeight(const Shape& shape, int runs) {
    const TestFolder folder;
    const std::filesystem::path path = folder / "weight.gguf";
    OutputFile file(path);
    writeGguf(file, std::array{GgufTensor{"w", syntheticWeight(formatNamed("Q4_K"), shape)}});
    file.commit();

    fmt::print("Q4_K {}, 32 activation rows\n", shape.toString());
    MainWindow window;
    window.resize(1920, 1080);
    window.resetLayout();
    Workspace& workspace = window.workspace();
    workspace.setModel(sampleModel());
    window.show();
    window.settle();
    const RunSettings faulty{.faults = {&faultNamed("canonical-read-as-input-block-major")}};
    const auto colorBy = [&](GridColoring coloring) {
        return [&window, coloring] { window.grids().setColoring(coloring); };
    };

    timeAction(window, "open", [&] { workspace.open(path); });
    timeAction(window, "colour by largest |w|", colorBy(GridColoring::LargestWeight));
    fmt::print("  private memory, browsing    {:9.0f} MB\n", privateMegabytesNow());
    timeGestures("grid", window.grids().leftGrid());
    timeAction(window, "first run", [&] { workspace.run(); });
    timeAction(window, "second run", [&] { workspace.run(); });
    timeAction(window, "faulty run and diagnosis", [&] { workspace.runEach({faulty}); });
    timeAction(window, "colour by share of error", colorBy(GridColoring::ErrorShare));
    timeAction(window, "colour by input block", colorBy(GridColoring::InputBlock));
    timeGestures("map", *window.widgetOf(Panel::Divergence).findChild<CellCanvas*>());
    timeAction(window, "next divergence", [&] { workspace.selectNextDivergence(); });
    timeAction(window, "side by side", [&] { workspace.showBeside(workspace.runs().numbered(1)); });
    for (const Panel panel :
         {Panel::Plots, Panel::Times, Panel::Metadata, Panel::Lessons, Panel::Kernels, Panel::Benchmark}) {
        timeAction(window, fmt::format("show {}", nameIn(kPanels, panel)), [&] { window.reveal(panel); });
    }
    timeAction(window, "audit", [&] { window.startAudit(); });
    window.reveal(Panel::Divergence);
    timeFileActions(window, folder);
    timeAction(window, "dark colours", [&] { window.colors().choose(Appearance::Dark); });
    timeAction(window, "light colours", [&] { window.colors().choose(Appearance::Light); });
    timeAction(window, "reset the layout", [&] { window.resetLayout(); });

    timeCancel(window, "a run", Lane::Run, [&] { workspace.runEach({{.order = BlockOrder::RowInterleaved}}); });
    timeCancel(window, "a diagnosis", Lane::Diagnose, [&] {
        workspace.selectRun(workspace.runs().numbered(1));
        workspace.selectRun(workspace.runs().numbered(3));
    });
    timeCancel(window, "all kernels", Lane::Run, [&] { workspace.runAllKernels(); });
    timeCancel(window, "ground truth", Lane::Run, [&] {
        workspace.setActivation({.rows = 32, .seed = workspace.activation().seed + 1});
        workspace.run();
    });
    timeCancel(window, "an audit", Lane::Audit, [&] { window.startAudit(); });
    window.reveal(Panel::Divergence);
    workspace.runs().removeIf([](const RunRecord&) { return true; });
    watchMemory(window, runs);
    timeAction(window, "run all kernels, 1 row", [&] { workspace.runAllKernels(); });
    timeAction(window, "start a lesson", [&] { window.startLesson("two-orders"); });
}

/// From starting the program until it has drawn the sample and its first run, and saved that as a picture too.
void measureStart() {
    constexpr int kStarts = 5;
    const TestFolder folder;
    std::vector<double> times;
    for (int start = 0; start < kStarts; ++start) {
        const double begin = wallMilliseconds();
        if (QProcess::execute(QApplication::applicationDirPath() + "/../quantlens",
                              {"--screenshot", fromPath(folder / "first.png")}) != 0) {
            throw Error("build the target quantlens first");
        }
        times.push_back(wallMilliseconds() - begin);
    }
    std::ranges::sort(times);
    fmt::print("First window with the sample  {:9.0f} ms\n", times[kStarts / 2]);
}

}  // namespace
}  // namespace quantlens::test

int main(int argc, char** argv) {
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const int runs = QApplication::arguments().value(1, "1000").toInt();
    quantlens::test::measureStart();
    quantlens::test::measureWeight({768, 3072}, runs);
    quantlens::test::measureWeight({128256, 4096}, runs);
}
