#pragma once

#include "app/dialogs/form_dialog.h"
#include "app/dialogs/path_field.h"

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace quantlens {

class KernelSession;
struct Format;

class KernelDialog : public FormDialog {
    Q_OBJECT

public:
    /// It starts on `format`, if that is not null.
    KernelDialog(QWidget* parent, KernelSession& kernels, const Format* format);
    void setFile(const std::filesystem::path& path) { library_->setPath(path); }

private:
    void submit() override;

    KernelSession& kernels_;
    PathField* library_;
    QLineEdit* symbol_;
    QComboBox* format_;
    QComboBox* order_;
    QSpinBox* timeLimit_;
};

}  // namespace quantlens
