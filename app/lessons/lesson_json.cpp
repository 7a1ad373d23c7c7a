#include "app/lessons/lesson_json.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <QJsonDocument>
#include <QStringDecoder>

#include <set>

#include "core/support/error.h"
#include "core/support/text.h"

namespace quantlens {
namespace {

/// Qt's own words, such as "illegal number" for a curly quote, would mislead. Its offset is just past the slip.
std::string syntaxMessage(const QByteArray& json, qsizetype offset) {
    constexpr qsizetype kBytesBefore = 24;
    constexpr qsizetype kBytesQuoted = 48;
    const QString near = QString::fromUtf8(json.mid(std::max<qsizetype>(offset - kBytesBefore, 0), kBytesQuoted))
                             .remove(QChar::ReplacementCharacter)
                             .simplified();
    return fmt::format(
        "line {} is not JSON, near {}; look for a comma or bracket too many or too few, a comment, a no-break space, "
        "quotes that are not straight and double, or a \" in a text without \\ before it",
        json.left(offset).count('\n') + 1, quotedName(near.toStdString()));
}

/// Qt would keep one of the two, and say nothing.
void checkNoKeyRepeats(const QByteArray& json) {
    using Event = nlohmann::json::parse_event_t;
    std::vector<std::set<std::string>> openObjects;
    const auto watch = [&](int /*depth*/, Event event, const nlohmann::json& value) {
        if (event == Event::object_start) {
            openObjects.emplace_back();
        } else if (event == Event::object_end) {
            openObjects.pop_back();
        } else if (event == Event::key && !openObjects.back().insert(value.get<std::string>()).second) {
            throw Error(
                fmt::format("the key {} stands twice in one pair of braces", quotedName(value.get<std::string>())));
        }
        return true;
    };
    std::ignore = nlohmann::json::parse(json.begin(), json.end(), watch, false);
}

}  // namespace

QJsonObject parseLessonJson(const QByteArray& bytes) {
    // Windows editors save UTF-16 as readily as UTF-8, and say which with a byte order mark.
    QStringDecoder decoder(QStringConverter::encodingForData(bytes, u'{').value_or(QStringConverter::Utf8));
    const QByteArray json = QString(decoder(bytes)).replace("\r\n", "\n").replace('\r', '\n').toUtf8();
    if (decoder.hasError()) {
        throw Error("the text is not UTF-8; save it in that encoding");
    }
    if (json.trimmed().isEmpty()) {
        throw Error("the file is empty");
    }
    QJsonParseError problem;
    const QJsonDocument document = QJsonDocument::fromJson(json, &problem);
    if (problem.error != QJsonParseError::NoError) {
        throw Error(syntaxMessage(json, problem.offset));
    }
    if (!document.isObject()) {
        throw Error("a lesson is one object in braces");
    }
    checkNoKeyRepeats(json);
    return document.object();
}

}  // namespace quantlens
