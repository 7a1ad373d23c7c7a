#include "app/controls/choices.h"

#include <QSpinBox>

#include "core/format/table.h"
#include "core/kernels/kernel.h"

namespace quantlens {

void addFormats(QComboBox& box, const std::function<bool(const Format&)>& wanted) {
    for (const Format* format : allFormats()) {
        if (!wanted || wanted(*format)) {
            box.addItem(toQString(format->name), toQString(format->name));
        }
    }
}

const Format* chosenFormat(const QComboBox& box) {
    const QVariant name = box.currentData();
    return name.isValid() ? &formatNamed(name.toString().toStdString()) : nullptr;
}

void chooseFormat(QComboBox& box, const Format* format) {
    box.setCurrentIndex(format != nullptr ? std::max(0, box.findData(toQString(format->name))) : 0);
}

QSpinBox* makeThreadsBox() {
    auto* box = new QSpinBox;
    box->setRange(0, kMaxThreads);
    box->setSpecialValueText(QSpinBox::tr("all"));
    return box;
}

void addProviders(QComboBox& box) {
    box.addItem(QComboBox::tr("best"), QString(""));
    for (const Provider& provider : allProviders()) {
        if (provider.available) {
            box.addItem(toQString(provider.name), toQString(provider.name));
        }
    }
    box.addItem(QStringLiteral("reference"), QStringLiteral("reference"));
}

}  // namespace quantlens
