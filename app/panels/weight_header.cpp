#include "app/panels/weight_header.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QSpinBox>

#include <limits>

#include "app/controls/choices.h"
#include "app/controls/elided_label.h"
#include "app/controls/flow_layout.h"
#include "app/workspace/workspace.h"
#include "core/format/encode.h"
#include "widgets/base/file_text.h"

namespace quantlens {

WeightHeader::WeightHeader(Workspace& workspace)
    : workspace_(workspace),
      title_(new ElidedLabel),
      matrix_(new QSpinBox),
      quantize_(new QComboBox),
      save_(new QPushButton(tr("Save as GGUF…"))) {
    matrix_->setKeyboardTracking(false);
    quantize_->addItem(tr("no"));
    addFormats(*quantize_, canEncode);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 2, 4, 0);
    row->addWidget(title_, 1);
    row->addWidget(
        captioned(tr("Matrix"), matrix_, tr("Which matrix of this 3-D tensor, such as one expert, to show.")));
    row->addWidget(captioned(tr("Quantize"), quantize_,
                             tr("Quantize this dense weight in memory, to see its blocks, its kernels and its "
                                "quantization error. The file stays as it is.")));
    row->addWidget(save_);

    connect(matrix_, &QSpinBox::valueChanged, &workspace, &Workspace::selectMatrix);
    connect(quantize_, &QComboBox::activated, this, [this] { workspace_.quantizeTo(chosenFormat(*quantize_)); });
    connect(save_, &QPushButton::clicked, this, &WeightHeader::saveRequested);
    connect(&workspace, &Workspace::weightChanged, this, &WeightHeader::showWeight);
    // After a failure or a cancel, the controls go back to what is really shown.
    connect(&workspace, &Workspace::failed, this, &WeightHeader::showWeight);
    connect(&workspace.jobs(), &Jobs::cancelled, this, &WeightHeader::showWeight);
    showWeight();
}

void WeightHeader::showWeight() {
    const WeightPtr& weight = workspace_.weight();
    const std::int64_t matrices =
        weight ? matrixCount(weight->document.model.tensors()[weight->tensor.index].shape) : 1;
    matrix_->parentWidget()->setVisible(matrices > 1);
    quantize_->parentWidget()->setVisible(weight && !weight->original.format().isPacked());
    save_->setVisible(weight && weight->quantizedTo != nullptr);
    if (!weight) {
        title_->setText(tr("No tensor is selected"));
        return;
    }
    QString description = toQString(weight->description());
    if (weight->quantizedTo != nullptr) {
        description += tr(", quantized from %1").arg(toQString(weight->original.format().name));
    }
    if (!weight->isOf(workspace_.model())) {
        description += tr(", of %1").arg(nameText(weight->document.model.name()));
    }
    title_->setText(nameText(weight->name), description);
    chooseFormat(*quantize_, weight->quantizedTo);
    const QSignalBlocker quiet(matrix_);
    matrix_->setMaximum(static_cast<int>(std::min<std::int64_t>(matrices - 1, std::numeric_limits<int>::max())));
    matrix_->setValue(static_cast<int>(weight->tensor.matrix.value_or(0)));
}

}  // namespace quantlens
