#include "app/window/preferences.h"

#include <QSettings>

#include "widgets/base/text.h"

namespace quantlens {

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
