#pragma once

#include <QStringList>
#include <QVariant>

#include <cstdint>

#include "core/support/names.h"

class QSettings;

namespace quantlens {

enum class Appearance : std::uint8_t { System, Light, Dark };

inline constexpr std::array<Named<Appearance>, 3> kAppearances{
    {{Appearance::System, "system"}, {Appearance::Light, "light"}, {Appearance::Dark, "dark"}}};

/// What the window remembers between launches.
class Preferences {
public:
    /// Without a store it remembers only while it lives, as a screenshot or a test needs.
    explicit Preferences(QSettings* store = nullptr) : store_(store) {}

    [[nodiscard]] QVariant value(const QString& key) const;
    void setValue(const QString& key, const QVariant& value);

    /// The latest first.
    [[nodiscard]] QStringList recentFiles() const { return value("recentFiles").toStringList(); }
    void addRecentFile(const QString& path);
    void clearRecentFiles() { setValue("recentFiles", {}); }

    [[nodiscard]] bool panelsLocked() const { return !value("panelsMovable").toBool(); }
    void setPanelsLocked(bool locked) { setValue("panelsMovable", !locked); }

    [[nodiscard]] Appearance appearance() const;
    void setAppearance(Appearance appearance);

private:
    QSettings* store_;
    QVariantHash unsaved_;
};

}  // namespace quantlens
