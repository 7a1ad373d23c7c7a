#pragma once

#include <QComboBox>

#include <functional>
#include <optional>

#include "core/format/format.h"
#include "core/support/names.h"
#include "widgets/base/text.h"

class QSpinBox;

/// Combo boxes over the library's tables, so that a new row of a table shows up by itself.
namespace quantlens {

template <class Enum, std::size_t Count>
void addChoices(QComboBox& box, const std::array<Named<Enum>, Count>& table) {
    for (const auto& [value, name] : table) {
        box.addItem(toQString(name), static_cast<int>(value));
    }
}

/// Empty for an item that is not of the table, such as "as in the file".
template <class Enum>
std::optional<Enum> chosen(const QComboBox& box) {
    const QVariant data = box.currentData();
    return data.isValid() ? std::optional(static_cast<Enum>(data.toInt())) : std::nullopt;
}

/// Without a value, the first item.
template <class Enum>
void choose(QComboBox& box, std::optional<Enum> value) {
    box.setCurrentIndex(value ? box.findData(static_cast<int>(*value)) : 0);
}

void addFormats(QComboBox& box, const std::function<bool(const Format&)>& wanted = {});
/// Null for an item that is not a format.
const Format* chosenFormat(const QComboBox& box);
void chooseFormat(QComboBox& box, const Format* format);

inline constexpr int kMostTypedRows = 65536;

/// Its zero reads "all".
QSpinBox* makeThreadsBox();

/// "best", each provider that this CPU can run, and "reference". The data is what `RunSettings::provider` takes.
void addProviders(QComboBox& box);

}  // namespace quantlens
