#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusServer>
#include <QDBusVariant>
#include <QTemporaryDir>

#include <optional>

#include "tests/support/suites.h"
#include "tests/window/window_driver.h"

namespace quantlens::test {

/// A desktop that prefers dark, on a bus of its own.
class DesktopPortal : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.portal.Settings")

public:
    DesktopPortal() {
        connect(&server_, &QDBusServer::newConnection, this, [this](const QDBusConnection& client) {
            client_ = client;
            client_->registerObject("/org/freedesktop/portal/desktop", this, QDBusConnection::ExportAllContents);
        });
    }
    [[nodiscard]] QDBusConnection bus() const { return QDBusConnection::connectToPeer(server_.address(), "portal"); }

public slots:
    // NOLINTNEXTLINE(readability-identifier-naming): the interface names it
    static QDBusVariant Read(const QString& group, const QString& key) {
        const unsigned scheme = group == "org.freedesktop.appearance" && key == "color-scheme" ? 1 : 0;
        return QDBusVariant(QVariant::fromValue(QDBusVariant(scheme)));
    }

signals:
    // NOLINTNEXTLINE(readability-identifier-naming): the interface names it
    void SettingChanged(const QString& /*group*/, const QString& /*key*/, const QDBusVariant& /*value*/);

private:
    QTemporaryDir folder_;
    QDBusServer server_{"unix:path=" + folder_.filePath("bus")};
    std::optional<QDBusConnection> client_;
};

class ColorsTest : public QObject {
    Q_OBJECT

    static bool isDark(WindowDriver& user) {
        return user.find("Divergence map").grab().toImage().pixelColor(0, 0).lightness() < 100;
    }

private slots:
    void theViewsFollowTheChosenPalette() {
        WindowDriver user;
        user.click("Run");
        QVERIFY(!isDark(user));
        user.chooseFromMenuBar({"View", "Colours", "Dark"});
        QVERIFY(isDark(user));
        user.chooseFromMenuBar({"View", "Colours", "Follow the System"});
        QVERIFY(!isDark(user));
    }

    void theDesktopsPreferenceCountsUnlessTheUserChose() {
        DesktopPortal portal;
        WindowDriver user;
        user.window.colors().followDesktop(portal.bus());
        QTRY_VERIFY(isDark(user));
        user.chooseFromMenuBar({"View", "Colours", "Light"});
        QVERIFY(!isDark(user));
        user.chooseFromMenuBar({"View", "Colours", "Follow the System"});
        QVERIFY(isDark(user));
        emit portal.SettingChanged("org.freedesktop.appearance", "color-scheme", QDBusVariant(0U));
        QTRY_VERIFY(!isDark(user));
    }
};

QUANTLENS_TEST(ColorsTest)

}  // namespace quantlens::test

#include "colors_test.moc"
