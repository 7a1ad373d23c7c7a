#pragma once

#include <QDialog>

class QFormLayout;

namespace quantlens {

class Banner;

/// A few fields and one action. It stays open, with the cause, if what was typed cannot be used, and it keeps its
/// fields for the next time. It is not modal, so that a tensor can be picked meanwhile.
class FormDialog : public QDialog {
    Q_OBJECT

public:
    void present();
    void accept() override;

protected:
    FormDialog(QWidget* parent, const QString& title, const QString& introduction, const QString& action);

    /// `label` may mark a mnemonic with &.
    void addField(const QString& label, QWidget* field);
    void setFieldVisible(QWidget* field, bool visible);
    /// Acts on the fields, or throws an Error.
    virtual void submit() = 0;

private:
    QFormLayout* form_;
    Banner* error_;
};

}  // namespace quantlens
