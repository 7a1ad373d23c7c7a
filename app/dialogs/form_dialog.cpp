#include "app/dialogs/form_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include "app/controls/banner.h"
#include "core/support/error.h"
#include "widgets/base/text.h"

namespace quantlens {

FormDialog::FormDialog(QWidget* parent, const QString& title, const QString& introduction, const QString& action)
    : QDialog(parent), form_(new QFormLayout), error_(new Banner(Banner::Tone::Error, this)) {
    setWindowTitle(title);
    setAccessibleName(title);
    QLabel* words = plainLabel(introduction);
    words->setWordWrap(true);
    words->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel, this);
    buttons->addButton(action, QDialogButtonBox::AcceptRole)->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    form_->setSpacing(6);

    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->setSpacing(12);
    column->addWidget(words);
    column->addLayout(form_);
    column->addWidget(error_);
    column->addWidget(buttons);
}

void FormDialog::present() {
    error_->hide();
    show();
    raise();
    activateWindow();
}

void FormDialog::accept() {
    try {
        submit();
        QDialog::accept();
    } catch (const Error& error) {
        error_->showMessage(toQString(error.what()));
    }
}

void FormDialog::addField(const QString& label, QWidget* field) {
    if (field->accessibleName().isEmpty()) {
        field->setAccessibleName(QString(label).remove('&'));
    }
    form_->addRow(label, field);
    // Typing starts in the first path.
    if (focusWidget() == nullptr && field->focusProxy() != nullptr) {
        field->setFocus();
    }
}

void FormDialog::setFieldVisible(QWidget* field, bool visible) {
    form_->setRowVisible(field, visible);
}

}  // namespace quantlens
