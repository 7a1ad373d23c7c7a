#include "app/dialogs/array_dialogs.h"

#include <QFileInfo>
#include <QLineEdit>
#include <QPushButton>

#include "app/controls/elided_label.h"
#include "app/workspace/dropped_files.h"
#include "app/workspace/workspace.h"
#include "core/io/arrays.h"
#include "widgets/base/file_text.h"
#include "widgets/base/text.h"

namespace quantlens {

std::optional<Shape> ArrayDialog::ArrayField::rawShape() const {
    if (isNpyFile(file->existingPath())) {
        return std::nullopt;
    }
    if (shape->text().trimmed().isEmpty()) {
        throw Error(tr("%1 is not an npy file. If it is raw float32, give its shape.")
                        .arg(fileNameText(file->path()))
                        .toStdString());
    }
    return parseShape(shape->text().toStdString());
}

ArrayDialog::ArrayDialog(QWidget* parent, Workspace& workspace, const QString& title, const QString& introduction,
                         const QString& action)
    : FormDialog(parent, title, introduction, action), workspace_(workspace) {
    auto* weightName = new ElidedLabel;
    const auto showWeight = [&workspace, weightName] {
        const WeightPtr& weight = workspace.weight();
        weightName->setText(weight ? nameText(weight->name) : tr("none"),
                            weight ? toQString(weight->description()) : tr("Select a tensor in the main window."));
    };
    connect(&workspace, &Workspace::weightChanged, weightName, showWeight);
    showWeight();
    addField(tr("Weight"), weightName);
}

ArrayDialog::ArrayField ArrayDialog::addArray(const QString& name, int weightAxis, const QString& placeholder) {
    const ArrayField array{new PathField(name, tr("Arrays (*.npy *.bin *.raw *.f32);;All files (*)"), placeholder),
                           new QLineEdit};
    array.shape->setPlaceholderText(tr("Raw float32 needs a shape, such as 32x768"));
    addField('&' + name, array.file);
    addField(tr("%1 shape").arg(name), array.shape);
    setFieldVisible(array.shape, false);

    const auto proposeShape = [this, array, weightAxis] {
        const QFileInfo file(fromPath(array.file->path()));
        const bool raw = file.isFile() && contentOf(array.file->path()) != FileContent::Npy;
        setFieldVisible(array.shape, raw);
        const std::int64_t columns = workspace_.weight() ? workspace_.weight()->view.shape()[weightAxis] : 0;
        const std::int64_t rowBytes = columns * std::int64_t{sizeof(float)};
        if (raw && !array.shape->isModified()) {
            const bool fits = rowBytes > 0 && file.size() % rowBytes == 0;
            array.shape->setText(fits ? QStringLiteral("%1x%2").arg(file.size() / rowBytes).arg(columns) : QString());
        }
    };
    connect(array.file, &PathField::changed, this, proposeShape);
    connect(&workspace_, &Workspace::weightChanged, this, proposeShape);
    return array;
}

ActivationDialog::ActivationDialog(QWidget* parent, Workspace& workspace)
    : ArrayDialog(
          parent, workspace, tr("Load Activation"),
          tr("The next runs multiply this array: [in], [rows, in] or [batch, rows, in], as npy or raw float32."),
          tr("Load")),
      input_(addArray(tr("Activation"), 1)) {}

void ActivationDialog::submit() {
    workspace().loadActivation(input_.file->existingPath(), input_.rawShape());
}

CompareDialog::CompareDialog(QWidget* parent, Workspace& workspace)
    : ArrayDialog(parent, workspace, tr("Compare with Another Engine"),
                  tr("Judges the output that another engine computed from this weight and activation, and names the "
                     "fault if it is wrong. Arrays are npy or raw float32."),
                  tr("Compare")),
      input_(addArray(tr("Activation"), 1, tr("[rows, in]; empty uses the run bar's"))),
      output_(addArray(tr("Output"), 0, tr("[rows, out]"))) {
    auto* swap = new QPushButton(tr("Swap the two files"));
    swap->setAutoDefault(false);
    swap->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(swap, &QPushButton::clicked, this, [this] {
        const std::filesystem::path input = input_.file->path();
        setInput(output_.file->path());
        setFile(input);
    });
    addField({}, swap);
}

void CompareDialog::submit() {
    Comparison files{.output = output_.file->existingPath(), .outputShape = output_.rawShape()};
    if (!input_.file->path().empty()) {
        files.input = input_.file->existingPath();
        files.inputShape = input_.rawShape();
    }
    workspace().compare(files);
}

}  // namespace quantlens
