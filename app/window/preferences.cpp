#include "app/window/preferences.h"

#include <QApplication>
#include <QSettings>

#include "widgets/text.h"
#include "widgets/theme.h"

namespace quantlens {

void applyAppearance(Appearance appearance) {
    if (appearance == Appearance::System) {
        // A palette with no colour of its own leaves them all to the platform.
        QPalette unset;
        unset.setResolveMask(0);
        QApplication::setPalette(unset);
    } else {
        QApplication::setPalette(appearance == Appearance::Dark ? darkPalette() : lightPalette());
    }
}

QVariant Preferences::value(const QString& key) const {
    return store_ != nullptr ? store_->value(key) : unsaved_.value(key);
}

void Preferences::setValue(const QString& key, const QVariant& value) {
    if (store_ != nullptr) {
        store_->setValue(key, value);
    } else {
        unsaved_.insert(key, value);
    }
}

void Preferences::addRecentFile(const QString& path) {
    constexpr int kMostRecentFiles = 10;
    QStringList files = recentFiles();
    files.removeAll(path);
    files.prepend(path);
    setValue("recentFiles", files.mid(0, kMostRecentFiles));
}

Appearance Preferences::appearance() const {
    const std::string saved = value("appearance").toString().toStdString();
    const auto* const row = std::ranges::find(kAppearances, saved, &Named<Appearance>::name);
    return row != kAppearances.end() ? row->value : Appearance::System;
}

void Preferences::setAppearance(Appearance appearance) {
    setValue("appearance", toQString(nameIn(kAppearances, appearance)));
}

}  // namespace quantlens
