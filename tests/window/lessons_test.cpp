#include <QComboBox>
#include <QFile>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QRadioButton>
#include <QSpinBox>
#include <QStandardPaths>
#include <QStringEncoder>
#include <QTemporaryDir>
#include <QTest>

#include "app/controls/sight.h"
#include "app/controls/spotlight.h"
#include "app/lessons/lesson_player.h"
#include "app/lessons/lessons_panel.h"
#include "app/window/main_window.h"
#include "app/workspace/workspace.h"
#include "core/io/sample_model.h"
#include "tests/support/error_of.h"
#include "tests/support/suites.h"
#include "widgets/base/text.h"
#include "widgets/block_motion.h"
#include "widgets/plots/plot.h"

namespace quantlens::test {

const char* const kTeachersLesson = R"({
  "title": "Größe",
  "steps": [{"title": "One", "set": {"format": "q5_0", "out": 3, "faults": ["zero-point-missing"]},
             "text": "<b>{N}</b> rows", "claim": "{diverged} diverge", "check": "diverged>0"}]
})";

/// The real window, with the sample open, as a learner finds it.
struct Classroom {
    Classroom() {
        window.resize(1366, 768);
        window.workspace().setModel(sampleModel());
        window.show();
        wait();
    }

    void wait() { window.workspace().jobs().waitUntilIdle(); }
    void start(const std::string& id) {
        window.startLesson(id);
        wait();
    }
    void press(const char* button) {
        QTest::mouseClick(panel.findChild<QPushButton*>(button), Qt::LeftButton);
        wait();
    }
    [[nodiscard]] QString shown(const char* label) const {
        const QLabel* found = panel.findChild<QLabel*>(label);
        return found != nullptr ? found->text() : QString();
    }

    MainWindow window;
    LessonsPanel& panel = *window.findChild<LessonsPanel*>();
    LessonPlayer& player = panel.player();
};

/// Every block format that its faults apply to, and the shapes in which orders coincide or mirror each other.
std::vector<LessonSetup> learnersVariantsOf(const LessonSetup& setup) {
    std::vector<LessonSetup> variants;
    for (const Format* format : allFormats()) {
        const auto applies = [format](const Fault* fault) { return fault->appliesTo(*format); };
        if (format->isPacked() && std::ranges::all_of(setup.settings.faults, applies)) {
            LessonWeight& weight = variants.emplace_back(setup).weight;
            weight = {format, std::min<std::int64_t>(weight.out, 17), std::min<std::int64_t>(weight.blocks, 4),
                      weight.values};
        }
    }
    for (const auto& [out, blocks] : {std::pair(1, 1), {1, 4}, {6, 1}, {4, 4}}) {
        variants.emplace_back(setup).change({{"out", out}, {"blocks", blocks}});
    }
    return variants;
}

Lesson lessonWith(const char* before, const char* after) {
    return parseLesson("mine", QByteArray(kTeachersLesson).replace(before, after));
}

class LessonsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        QStandardPaths::setTestModeEnabled(true);
        const LessonLibrary library = LessonLibrary::load();
        QVERIFY(library.lessons.size() >= 10 && library.problems.empty());
    }
    void cleanup() { qunsetenv("QUANTLENS_LESSONS"); }

    void aLessonStartedBeforeTheWindowShowsCanComeToTheFront() {
        MainWindow window;
        window.resetLayout();
        window.workspace().setModel(sampleModel());
        window.workspace().jobs().waitUntilIdle();
        window.startLesson("two-orders");
        window.show();
        window.reveal(Panel::Lessons);
        window.settle();
        QVERIFY(isInSight(*window.findChild<LessonsPanel*>()));
    }

    void everyStepMakesGoodItsClaim_data() {
        QTest::addColumn<QString>("id");
        for (const Lesson& lesson : LessonLibrary::load().lessons) {
            QTest::newRow(qPrintable(lesson.id)) << lesson.id;
        }
    }
    void everyStepMakesGoodItsClaim() {
        QFETCH(const QString, id);
        const auto rounds = [](const Kernel* kernel) {
            return kernel->available && kernel->precision() == Precision::Fast;
        };
        if (id == "rounding-or-bug" && std::ranges::none_of(Registry::standard().kernels(), rounds)) {
            QSKIP("this CPU has no kernel that rounds");
        }
        Classroom room;
        const Workspace& workspace = room.window.workspace();
        room.start(id.toStdString());
        for (const LessonStep& step : room.player.lesson().steps) {
            const auto isRight = [&](const Statement& choice) { return choice.holds(room.player.facts()); };
            if (!step.choices.empty()) {
                QCOMPARE(room.player.state(), LessonPlayer::State::Asking);
                QVERIFY(!workspace.selection().run);
                QCOMPARE(std::ranges::count_if(step.choices, isRight), 1);
                room.panel.findChildren<QRadioButton*>()
                    .at(std::ranges::find_if(step.choices, isRight) - step.choices.begin())
                    ->click();
                room.press("next");
                QVERIFY(room.shown("prediction").startsWith("✓"));
            }
            QVERIFY2(!room.shown("claim").isEmpty(),
                     qPrintable(step.title + room.shown("otherwise") + room.shown("problem")));
            QVERIFY(!(room.shown("text") + room.shown("claim")).contains('{'));
            QVERIFY(workspace.selection().run);
            QCOMPARE(workspace.selection().beside != nullptr, step.beside.has_value());
            if (room.player.facts().contains("diverged")) {
                QCOMPARE(room.player.facts()["diverged"].number, workspace.selection().run->run.verdict.diverged);
            }
            room.press("next");
        }
        QCOMPARE(room.player.state(), LessonPlayer::State::Stopped);
    }

    void everyStepAnswersForAnyFormatAndShape_data() { everyStepMakesGoodItsClaim_data(); }
    void everyStepAnswersForAnyFormatAndShape() {
        QFETCH(const QString, id);
        // Making them takes longer than the steps do.
        std::map<std::tuple<const Format*, std::int64_t, std::int64_t, LessonValues>, WeightPtr> weights;
        LessonSetup own;
        const Lesson lesson = LessonLibrary::load().find(id);
        for (const LessonStep& step : lesson.steps) {
            own.change(step.changes);
            for (const LessonSetup& setup : learnersVariantsOf(own)) {
                Progress progress;
                const LessonWeight& spec = setup.weight;
                WeightPtr& weight = weights[{spec.format, spec.out, spec.blocks, spec.values}];
                const LessonScene scene = stageStep(step, setup, weight, progress);
                weight = scene.record.weight;
                const Facts& facts = scene.facts;
                const auto isRight = [&](const Statement& choice) { return choice.holds(facts); };
                const QString where =
                    QString("%1, %2 %3")
                        .arg(step.title, toQString(spec.format->name), toQString(spec.shape().toString()));
                QVERIFY2(step.choices.empty() || std::ranges::count_if(step.choices, isRight) == 1, qPrintable(where));
                QVERIFY2(step.claim.holds(facts) || !step.otherwise.isEmpty(),
                         qPrintable(where + ": " + step.whyNot(facts)));
            }
        }
    }

    void aWrongPredictionIsToldTheAnswer() {
        Classroom room;
        room.start("inside-a-block");
        QVERIFY(!room.window.workspace().selection().element);
        room.panel.findChild<QRadioButton*>()->click();
        room.press("next");
        QCOMPARE(room.shown("prediction"),
                 "✗ You predicted: In the high nibble of the same byte\nAnswer: In the low nibble of the next byte");
        room.panel.findChild<QComboBox*>()->setCurrentText("IQ2_XXS");
        room.wait();
        QVERIFY(room.shown("prediction").endsWith("Answer: Somewhere else"));
    }

    void theMissingKernelGivesThePublishedFigures() {
        Classroom room;
        room.start("kernel-not-there");
        room.press("next");
        room.press("next");
        QVERIFY(room.shown("claim").startsWith("8.25 expected, −3.0625 obtained"));
        room.panel.findChild<QSpinBox*>("blocks")->setValue(4);
        room.wait();
        QVERIFY(room.shown("claim").startsWith("12.625 expected, −3.5 obtained"));
    }

    void aLearnersShapeOrFormatMayUndoTheClaim() {
        Classroom room;
        room.start("test-that-cannot-fail");
        room.press("next");
        room.panel.findChild<QSpinBox*>("blocks")->setValue(3);
        room.wait();
        QCOMPARE(room.window.workspace().weight()->view.shape(), (Shape{6, 96}));
        QVERIFY(room.shown("claim").isEmpty() && room.shown("otherwise").contains("16 blocks move"));

        room.player.goTo(2);
        room.panel.findChild<QComboBox*>()->setCurrentText("Q8_0");
        room.wait();
        QVERIFY(room.shown("problem").contains("Q8_0"));
        room.press("reset");
        QCOMPARE(room.player.state(), LessonPlayer::State::Asking);
    }

    void aLessonsFaultNeverReachesTheUsersWeights() {
        Classroom room;
        Workspace& workspace = room.window.workspace();
        const WeightPtr own = workspace.weight();
        room.start("wrong-order");
        room.press("next");
        QCOMPARE(workspace.settings().faults.size(), 1U);
        workspace.selectTensor(own->name);
        room.wait();
        QVERIFY(workspace.settings().faults.empty());
        QVERIFY(!workspace.selection().run || workspace.selection().run->run.passed());

        room.press("next");
        QCOMPARE(workspace.settings().faults.size(), 1U);
        room.press("leave");
        QVERIFY(workspace.settings().faults.empty());
        QCOMPARE(workspace.weight()->name, own->name);
        QCOMPARE(room.window.grids().wrap(), GridWrap::AsStored);
    }

    void leavingBringsBackAFaultThatTheLessonsFormatLacks() {
        Classroom room;
        const FaultSet own{&faultNamed("nibbles-swapped")};
        room.window.workspace().setSettings({.faults = own});
        room.start("two-orders");
        room.press("leave");
        QCOMPARE(room.window.workspace().settings().faults, own);
    }

    void theWindowsOwnRunAnswersAndThenLeadsAwayAndBack() {
        Classroom room;
        Workspace& workspace = room.window.workspace();
        workspace.run();
        room.wait();
        workspace.run();
        room.wait();
        workspace.selectRun(workspace.runs().numbered(1));
        room.start("wrong-order");
        QCOMPARE(room.player.state(), LessonPlayer::State::Asking);
        workspace.run();
        room.wait();
        QCOMPARE(room.player.state(), LessonPlayer::State::Shown);
        QCOMPARE(room.shown("away"), "");

        workspace.run();
        room.wait();
        QTRY_VERIFY(room.shown("away").contains("moved on"));
        room.press("again");
        QTRY_COMPARE(room.shown("away"), "");
        room.press("leave");
        QCOMPARE(workspace.selection().run->number, 1);
        QVERIFY(room.window.findChildren<Spotlight*>().isEmpty());
    }

    void exhibitsComeAndGoWithTheirSteps() {
        Classroom room;
        room.start("two-orders");
        room.press("next");
        room.press("next");
        QVERIFY(room.window.findChild<BlockMotion*>()->isVisible());
        room.start("relayout-per-token");
        QVERIFY(room.window.findChild<BlockMotion*>() == nullptr);
        const qsizetype plots = room.window.findChildren<Plot*>().size();
        room.player.goTo(1);
        room.wait();
        QCOMPARE(room.window.findChildren<Plot*>().size(), plots + 2);
        QCOMPARE(room.player.facts()["every-step-bytes"].number, 16.0 * 1024 * 8 * 144);
    }

    void aTeacherAddsALessonWithoutRebuilding() {
        const QTemporaryDir folder;
        const auto save = [&](const QString& name, const QByteArray& contents) {
            QFile file(folder.filePath(name));
            return file.open(QIODevice::WriteOnly) && file.write(contents) > 0;
        };
        QStringEncoder asNotepadDoes(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom);
        QVERIFY(save("11-mine.json", asNotepadDoes(QString(kTeachersLesson).replace("\n", "\r\n"))));
        QVERIFY(save("broken.json", "{\n\"title\": \"x\",\n}"));
        qputenv("QUANTLENS_LESSONS", folder.path().toLocal8Bit());

        Classroom room;
        room.window.reveal(Panel::Lessons);
        room.panel.show();
        auto* list = room.panel.findChild<QListWidget*>();
        QTRY_VERIFY(list->count() > 10);
        list->setCurrentRow(list->count() - 1);
        QVERIFY(list->currentItem()->text().endsWith("Größe"));
        QTest::keyClick(list, Qt::Key_Return);
        room.wait();
        QCOMPARE(room.shown("text"), "<b>3</b> rows");
        QCOMPARE(room.shown("claim"), "12 diverge");
        VERIFY_ERROR(room.start("broken"), "broken.json: line 3");
        VERIFY_ERROR(room.start("nonesuch"), "two-orders");
        QCOMPARE(room.player.lesson().id, "mine");
    }

    void theManualsExampleHolds() {
        QFile manual(QUANTLENS_SOURCE_DIR "/docs/lessons.md");
        QVERIFY(manual.open(QIODevice::ReadOnly));
        const QString example = QString(manual.readAll()).section("```json", 1).section("```", 0, 0);
        LessonSetup setup;
        Progress progress;
        for (const LessonStep& step : parseLesson("example", example.toUtf8()).steps) {
            setup.change(step.changes);
            QVERIFY(step.claim.holds(stageStep(step, setup, nullptr, progress).facts));
        }
    }

    void aStepEndsOnThePanelThatItPointsAt() {
        Classroom room;
        room.start("wrong-order");
        room.press("next");
        QTRY_VERIFY(!room.window.widgetOf(Panel::History).visibleRegion().isEmpty());
    }

    void aMalformedLessonNamesItsFault() {
        QCOMPARE(parseLesson("mine", "\xEF\xBB\xBF" + QByteArray(kTeachersLesson)).title, "Größe");
        VERIFY_ERROR(lessonWith("öß", "\xF6\xDF"), "not UTF-8");
        VERIFY_ERROR(lessonWith("\"out\"", "\"outs\""), "step 1: unknown key 'outs'");
        VERIFY_ERROR(lessonWith("3,", "\"3\","), "\"out\": it takes a whole number");
        VERIFY_ERROR(lessonWith("3,", "1e9,"), "from 1 to 2048");
        VERIFY_ERROR(lessonWith("{N}", "{rows}"), "rows");
        VERIFY_ERROR(lessonWith("{N}", "{beside.N}"), "needs a \"beside\"");
        VERIFY_ERROR(lessonWith(">0", " = 0"), "is not a condition");
        VERIFY_ERROR(lessonWith("q5_0", "Q8_0"), "zero-point-missing");
        VERIFY_ERROR(lessonWith("q5_0", "F16"), "F16 has none");
        VERIFY_ERROR(lessonWith("\"claim\": \"{diverged} diverge\",", ""), "\"claim\" is missing");
        VERIFY_ERROR(lessonWith("\"One\"", "“One”"), "line 3 is not JSON, near '");
        VERIFY_ERROR(lessonWith("\"One\"", "“One”"), "“One”");
        VERIFY_ERROR(parseLesson("mine", "{\r\r,}"), "line 3");
        VERIFY_ERROR(lessonWith("\"claim\"", "\"text\": \"more\", \"claim\""), "'text' stands twice");
        VERIFY_ERROR(lessonWith("\"claim\"", R"("beside": {"format": "Q8_0"}, "claim")"), "\"beside\": the fault");
        VERIFY_ERROR(lessonWith("\"out\": 3", "\"relayouts\": 1"), "do not go together");
        for (const char* condition : {"kernel == reference", "error < 0,01", "error < 1%", "N > 1 and B > 1"}) {
            VERIFY_ERROR(lessonWith("diverged>0", condition), "is not a condition");
        }
        QCOMPARE(fillIn("if (b) { y += { N }; }", {{"N", {"6"}}}), "if (b) { y += 6; }");
        VERIFY_ERROR(parseLesson("mine", " \n"), "empty");
        VERIFY_ERROR(parseLesson("mine", "[]"), "one object");
    }
};

QUANTLENS_TEST(LessonsTest)

}  // namespace quantlens::test

#include "lessons_test.moc"
