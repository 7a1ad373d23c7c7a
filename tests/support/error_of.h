#pragma once

#include <QString>
#include <QTest>

#include "core/support/error.h"

namespace quantlens::test {

/// The message of the Error that `action` throws, or "no error".
template <class Action>
QString errorOf(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
    return QStringLiteral("no error");
}

}  // namespace quantlens::test

/// Checks that an expression throws an Error whose message has these words.
#define VERIFY_ERROR(expression, words)                                                          \
    do {                                                                                         \
        const QString thrown = quantlens::test::errorOf([&] { static_cast<void>(expression); }); \
        QVERIFY2(thrown.contains(words), qPrintable(thrown));                                    \
    } while (false)
