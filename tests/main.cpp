#include <QTest>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

#include "tests/support/suites.h"

/// `PROGRAM NAME_test [Qt Test arguments]` runs the suite of that file, and `PROGRAM` alone runs them all.
int main(int argc, char** argv) {
    const Application application(argc, argv);
    return quantlens::test::runSuites(Application::arguments());
}
