#pragma once

#include <filesystem>
#include <optional>

#include "app/dialogs/form_dialog.h"
#include "app/dialogs/path_field.h"
#include "core/tensor/shape.h"

class QLineEdit;

namespace quantlens {

class Workspace;

/// A dialog whose files are arrays that must fit the selected weight: npy, or raw float32 with a shape.
class ArrayDialog : public FormDialog {
    Q_OBJECT

protected:
    struct ArrayField {
        PathField* file;
        /// Shown only for a file that is not npy.
        QLineEdit* shape;

        /// Empty for npy. Throws an Error if it is needed and is not a shape.
        [[nodiscard]] std::optional<Shape> rawShape() const;
    };

    ArrayDialog(QWidget* parent, Workspace& workspace, const QString& title, const QString& introduction,
                const QString& action);

    /// Its rows have as many values as the weight has along `weightAxis`, from which a raw file's shape is proposed.
    ArrayField addArray(const QString& name, int weightAxis, const QString& placeholder = {});
    [[nodiscard]] Workspace& workspace() const { return workspace_; }

private:
    Workspace& workspace_;
};

class ActivationDialog : public ArrayDialog {
    Q_OBJECT

public:
    ActivationDialog(QWidget* parent, Workspace& workspace);
    void setFile(const std::filesystem::path& path) const { input_.file->setPath(path); }

private:
    void submit() override;

    ArrayField input_;
};

class CompareDialog : public ArrayDialog {
    Q_OBJECT

public:
    CompareDialog(QWidget* parent, Workspace& workspace);
    void setInput(const std::filesystem::path& path) const { input_.file->setPath(path); }
    void setFile(const std::filesystem::path& output) const { output_.file->setPath(output); }

private:
    void submit() override;

    ArrayField input_;
    ArrayField output_;
};

}  // namespace quantlens
