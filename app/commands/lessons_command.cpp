#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/invocation.h"
#include "app/lessons/lesson_library.h"

namespace quantlens {

int lessonsCommand(Invocation& call) {
    call.parse();
    const LessonLibrary library = LessonLibrary::load();
    Json objects = Json::array();
    std::vector<std::vector<std::string>> rows{{"ID", "STEPS", "TITLE"}};
    for (const Lesson& lesson : library.lessons) {
        objects.push_back({{"id", lesson.id.toStdString()},
                           {"title", lesson.title.toStdString()},
                           {"summary", lesson.summary.toStdString()},
                           {"steps", lesson.steps.size()}});
        rows.push_back({lesson.id.toStdString(), std::to_string(lesson.steps.size()), lesson.title.toStdString()});
    }
    if (call.wantsJson()) {
        call.printJson({{"lessons", std::move(objects)}});
    } else {
        call.printTable(rows, "lrl");
        call.printLine("\nOpen one with: quantlens --lesson ID");
    }
    for (const LessonLibrary::Problem& problem : library.problems) {
        call.warn(problem.message.toStdString());
    }
    return library.problems.empty() ? kExitAgrees : kExitCannotRun;
}

}  // namespace quantlens
