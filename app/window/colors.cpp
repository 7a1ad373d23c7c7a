#include "app/window/colors.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingReply>

#include <utility>

#include "widgets/base/theme.h"

namespace quantlens {
namespace {

// From the XDG Desktop Portal's Settings interface.
constexpr const char* kPortalService = "org.freedesktop.portal.Desktop";
constexpr const char* kPortalPath = "/org/freedesktop/portal/desktop";
constexpr const char* kPortalSettings = "org.freedesktop.portal.Settings";
constexpr const char* kAppearanceGroup = "org.freedesktop.appearance";
constexpr const char* kSchemeKey = "color-scheme";
constexpr unsigned kPreferDark = 1;

}  // namespace

void Colors::choose(Appearance appearance) {
    if (std::exchange(chosen_, appearance) != appearance) {
        apply();
    }
}

void Colors::followDesktop(QDBusConnection bus) {
    // The bus looks the slot's argument types up by name.
    qRegisterMetaType<QDBusVariant>();
    // Naming the sender would make Qt wait for the bus to look it up.
    bus.connect({}, kPortalPath, kPortalSettings, "SettingChanged", this,
                SLOT(readSetting(QString, QString, QDBusVariant)));
    QDBusMessage question = QDBusMessage::createMethodCall(kPortalService, kPortalPath, kPortalSettings, "Read");
    question << kAppearanceGroup << kSchemeKey;
    auto* call = new QDBusPendingCallWatcher(bus.asyncCall(question), this);
    connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
        // `Read` wraps its answer twice. `ReadOne`, which does not, is missing from Debian 12's portal.
        if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid()) {
            readSetting(kAppearanceGroup, kSchemeKey, reply.value().variant().value<QDBusVariant>());
        }
    });
}

void Colors::readSetting(const QString& group, const QString& key, const QDBusVariant& value) {
    const bool dark = value.variant().toUInt() == kPreferDark;
    if (group == kAppearanceGroup && key == kSchemeKey && std::exchange(desktopPrefersDark_, dark) != dark) {
        apply();
    }
}

void Colors::apply() const {
    if (chosen_ != Appearance::System) {
        QApplication::setPalette(chosen_ == Appearance::Dark ? darkPalette() : lightPalette());
        return;
    }
    // A palette with no colour of its own leaves them all to the platform.
    QPalette unset;
    unset.setResolveMask(0);
    QApplication::setPalette(unset);
    if (desktopPrefersDark_ && !Theme(QApplication::palette()).dark) {
        QApplication::setPalette(darkPalette());
    }
}

}  // namespace quantlens
