#include "app/window_main.h"

#include <QApplication>
#include <QMainWindow>

namespace quantlens {

int runWindow(int& argc, char** argv) {
    const QApplication application(argc, argv);
    QMainWindow window;
    window.show();
    return QApplication::exec();
}

}  // namespace quantlens
