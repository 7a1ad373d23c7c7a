#pragma once

#include <QObject>
#include <QStringList>

#include <memory>

namespace quantlens::test {

using SuiteMaker = std::unique_ptr<QObject> (*)();

bool registerSuite(const char* file, SuiteMaker make) noexcept;
int runSuites(QStringList arguments);

}  // namespace quantlens::test

/// Stands where QTEST_MAIN would. The suite is named after its file.
#define QUANTLENS_TEST(Suite)                                                        \
    [[maybe_unused]] const bool kRegistered##Suite = quantlens::test::registerSuite( \
        __FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Suite>(); });
