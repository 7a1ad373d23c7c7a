#pragma once

#include "app/dialogs/form_dialog.h"
#include "app/dialogs/path_field.h"

class QComboBox;
class QLineEdit;

namespace quantlens {

class Workspace;

class RawDumpDialog : public FormDialog {
    Q_OBJECT

public:
    RawDumpDialog(QWidget* parent, Workspace& workspace);
    void setFile(const std::filesystem::path& path) { file_->setPath(path); }

private:
    void submit() override;

    Workspace& workspace_;
    PathField* file_;
    QComboBox* format_;
    QLineEdit* shape_;
    QComboBox* order_;
    QLineEdit* offset_;
};

}  // namespace quantlens
