#include <QTemporaryDir>

namespace quantlens::test {
namespace {

/// Qt's own file dialog saves its state, and "Copy as command" fills a cache. Neither may reach the user's folders.
struct PrivateHome {
    PrivateHome() noexcept {
        for (const char* variable : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME"}) {
            qputenv(variable, folder.filePath(variable).toLocal8Bit());
        }
    }
    QTemporaryDir folder;
};

const PrivateHome kPrivateHome;

}  // namespace
}  // namespace quantlens::test
