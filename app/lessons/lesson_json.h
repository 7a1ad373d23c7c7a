#pragma once

#include <QJsonObject>

namespace quantlens {

/// The object in a file as an editor saved it. Throws an Error that points at the slip.
QJsonObject parseLessonJson(const QByteArray& bytes);

}  // namespace quantlens
