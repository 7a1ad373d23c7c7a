#pragma once

#include <vector>

#include "app/lessons/lesson.h"

namespace quantlens {

/// The built-in lessons, and then those in `teacherFolders`. A lesson replaces an earlier one of the same id.
struct LessonLibrary {
    struct Problem {
        QString id;
        /// With the file's path.
        QString message;
    };

    std::vector<Lesson> lessons;
    /// The files that could not be read.
    std::vector<Problem> problems;

    static LessonLibrary load();
    /// By its id, or by the path of its file. Throws an Error that gives the file's fault, or lists the ids.
    [[nodiscard]] Lesson find(const QString& idOrPath) const;
};

/// `quantlens/lessons` in each data folder of the system and the user, and then those in QUANTLENS_LESSONS.
QStringList teacherFolders();

}  // namespace quantlens
