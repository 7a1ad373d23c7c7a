#include "tests/support/suites.h"

#include <QFileInfo>
#include <QTest>

#include <map>

namespace quantlens::test {
namespace {

std::map<QString, SuiteMaker>& suitesByName() {
    static std::map<QString, SuiteMaker> suites;
    return suites;
}

}  // namespace

bool registerSuite(const char* file, SuiteMaker make) noexcept {
    return suitesByName().emplace(QFileInfo(file).baseName(), make).second;
}

int runSuites(QStringList arguments) {
    const QString wanted = arguments.size() > 1 ? arguments.takeAt(1) : QString();
    if (!wanted.isEmpty() && !suitesByName().contains(wanted)) {
        qCritical("no suite is named %s", qPrintable(wanted));
        return 1;
    }
    int failures = 0;
    for (const auto& [name, make] : suitesByName()) {
        if (wanted.isEmpty() || wanted == name) {
            failures += QTest::qExec(make().get(), arguments);
        }
    }
    return failures == 0 ? 0 : 1;
}

}  // namespace quantlens::test
