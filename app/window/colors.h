#pragma once

#include <QDBusVariant>
#include <QObject>

#include "app/window/preferences.h"

class QDBusConnection;

namespace quantlens {

/// The whole application's palette: the one that the user chose, or else the desktop's.
class Colors : public QObject {
    Q_OBJECT

public:
    void choose(Appearance appearance);
    [[nodiscard]] Appearance chosen() const { return chosen_; }
    /// Some desktops, GNOME among them, give Qt no palette and only say on this bus that they prefer dark.
    void followDesktop(QDBusConnection bus);

private slots:
    void readSetting(const QString& group, const QString& key, const QDBusVariant& value);

private:
    void apply() const;

    Appearance chosen_ = Appearance::System;
    bool desktopPrefersDark_ = false;
};

}  // namespace quantlens
