#include "app/lessons/lesson_library.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include <algorithm>

#include "core/support/error.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

constexpr qint64 kLargestLessonFile = 1 << 20;

/// A leading number only orders the files: 03-wrong-order.json is "wrong-order".
QString lessonIdOf(const QFileInfo& file) {
    static const QRegularExpression number(R"(^\d+-(?=.))");
    return file.completeBaseName().remove(number);
}

Lesson readLessonFile(const QFileInfo& info) {
    try {
        QFile file(info.filePath());
        if (!info.isFile()) {
            throw Error("there is no such file");
        }
        if (!file.open(QIODevice::ReadOnly)) {
            throw Error(file.errorString().toStdString());
        }
        if (file.size() > kLargestLessonFile) {
            throw Error("a lesson may have at most 1 MiB");
        }
        return parseLesson(lessonIdOf(info), file.read(kLargestLessonFile));
    } catch (const Error& error) {
        throw Error(printable(info.filePath().toStdString() + ": " + error.what()));
    }
}

}  // namespace

QStringList teacherFolders() {
    QStringList folders;
    for (const QString& data : QStandardPaths::standardLocations(QStandardPaths::GenericDataLocation)) {
        folders.prepend(data + "/quantlens/lessons");
    }
    return folders + qEnvironmentVariable("QUANTLENS_LESSONS").split(QDir::listSeparator(), Qt::SkipEmptyParts);
}

LessonLibrary LessonLibrary::load() {
    LessonLibrary library;
    for (const QString& folder : QStringList(":/lessons") + teacherFolders()) {
        for (const QFileInfo& file : QDir(folder).entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
            try {
                Lesson lesson = readLessonFile(file);
                const auto earlier = std::ranges::find(library.lessons, lesson.id, &Lesson::id);
                (earlier == library.lessons.end() ? library.lessons.emplace_back() : *earlier) = std::move(lesson);
            } catch (const Error& error) {
                library.problems.push_back({lessonIdOf(file), error.what()});
            }
        }
    }
    return library;
}

Lesson LessonLibrary::find(const QString& idOrPath) const {
    if (idOrPath.endsWith(".json", Qt::CaseInsensitive) || idOrPath.contains('/')) {
        return readLessonFile(QFileInfo(idOrPath));
    }
    for (const Problem& problem : problems) {
        if (problem.id.compare(idOrPath, Qt::CaseInsensitive) == 0) {
            throw Error(problem.message.toStdString());
        }
    }
    std::vector<std::string> ids(lessons.size());
    std::ranges::transform(lessons, ids.begin(), [](const Lesson& lesson) { return lesson.id.toStdString(); });
    return lessons[indexOfName(std::vector<std::string_view>(ids.begin(), ids.end()), idOrPath.toStdString(),
                               "lesson")];
}

}  // namespace quantlens
