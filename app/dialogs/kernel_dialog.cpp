#include "app/dialogs/kernel_dialog.h"

#include <QLineEdit>
#include <QSpinBox>

#include "app/controls/choices.h"
#include "app/workspace/kernel_session.h"

namespace quantlens {

KernelDialog::KernelDialog(QWidget* parent, KernelSession& kernels, const Format* format)
    : FormDialog(parent, tr("Load Kernel"),
                 tr("Checks a function of your shared library, now and whenever you rebuild it:\n\n"
                    "void kernel(const void* weight, const float* x, float* y,\n"
                    "        int64_t rows, int64_t out, int64_t in);\n\n"
                    "It runs in a child process, so a crash or a hang is only a finding. That process has your "
                    "rights: load only code that you trust."),
                 tr("Load and Check")),
      kernels_(kernels),
      library_(new PathField(tr("Library"), tr("Shared libraries (*.so *.so.*);;All files (*)"))),
      symbol_(new QLineEdit(QStringLiteral("kernel"))),
      format_(new QComboBox),
      order_(new QComboBox),
      timeLimit_(new QSpinBox) {
    constexpr int kLongestSeconds = 3600;
    addFormats(*format_);
    chooseFormat(*format_, format);
    addChoices(*order_, kBlockOrders);
    order_->setToolTip(tr("The block order that your kernel expects its weight in"));
    timeLimit_->setRange(1, kLongestSeconds);
    timeLimit_->setSuffix(tr(" s"));
    timeLimit_->setValue(static_cast<int>(UserKernel().timeLimit / std::chrono::seconds(1)));
    addField(tr("&Library"), library_);
    addField(tr("&Symbol"), symbol_);
    addField(tr("&Format"), format_);
    addField(tr("Block o&rder"), order_);
    addField(tr("&Time limit"), timeLimit_);
}

void KernelDialog::submit() {
    const UserKernel kernel{library_->existingPath(), symbol_->text().trimmed().toStdString(), chosenFormat(*format_),
                            *chosen<BlockOrder>(*order_), std::chrono::seconds(timeLimit_->value())};
    if (kernel.symbol.empty()) {
        throw Error("Symbol: give the name of the function.");
    }
    kernels_.load(kernel);
}

}  // namespace quantlens
