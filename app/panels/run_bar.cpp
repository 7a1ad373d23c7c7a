#include "app/panels/run_bar.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPushButton>
#include <QSpinBox>

#include "app/controls/choices.h"
#include "app/controls/flow_layout.h"
#include "app/controls/menu_box.h"
#include "app/controls/terms.h"
#include "app/panels/run_menus.h"
#include "app/workspace/kernel_session.h"
#include "app/workspace/workspace.h"

namespace quantlens {

RunBar::RunBar(Workspace& workspace, KernelSession& kernels)
    : workspace_(workspace),
      kernels_(kernels),
      rows_(new QSpinBox),
      activation_(new MenuBox(
          [this](QMenu& menu) { fillActivationMenu(menu, workspace_, [this] { emit activationFileRequested(); }); })),
      order_(new QComboBox),
      storage_(new QComboBox),
      precision_(new QComboBox),
      provider_(new QComboBox),
      packs_(new MenuBox([this](QMenu& menu) { fillPackMenu(menu, workspace_); })),
      threads_(makeThreadsBox()),
      fault_(new MenuBox([this](QMenu& menu) { fillFaultMenu(menu, workspace_); })) {
    rows_->setRange(1, kMostTypedRows);
    order_->addItem(tr("as loaded"));
    addChoices(*order_, kBlockOrders);
    storage_->addItem(tr("as loaded"));
    addChoices(*storage_, kStorageKinds);
    // The command line has no way to borrow memory, and every run must be repeatable there.
    storage_->removeItem(storage_->findData(static_cast<int>(StorageKind::Borrowed)));
    addChoices(*precision_, kPrecisions);
    addProviders(*provider_);
    builtInProviders_ = provider_->count();
    layOut();

    for (QComboBox* box : {order_, storage_, precision_, provider_}) {
        connect(box, &QComboBox::activated, this, &RunBar::store);
    }
    connect(threads_, &QSpinBox::valueChanged, this, &RunBar::store);
    connect(rows_, &QSpinBox::valueChanged, this, [this](int rows) {
        ActivationSpec activation = workspace_.activation();
        activation.rows = rows;
        workspace_.setActivation(activation);
    });
    connect(&workspace, &Workspace::settingsChanged, this, &RunBar::showSettings);
    connect(&kernels, &KernelSession::changed, this, &RunBar::showSettings);
    showSettings();
}

void RunBar::layOut() {
    auto* flow = new FlowLayout;
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(4, 4, 4, 4);
    row->addLayout(flow, 1);
    const auto add = [&](const QString& caption, QWidget* control, const QString& definition) {
        flow->addWidget(captioned(caption, control, definition));
    };
    add(tr("Rows"), rows_,
        tr("Rows of the activation (M). One row is a decode step, and many rows are a prompt or a batch."));
    add(tr("Activation"), activation_,
        tr("Activation: the x of y = x·Wᵀ. Choose its values, its rank and its stride."));
    add(tr("Order"), order_, terms::kOrder);
    add(tr("Storage"), storage_,
        tr("Storage: where the weight's bytes live. A mapped file and the heap have addresses. A file that is read on "
           "demand has none, so every call must copy it first."));
    add(tr("Precision"), precision_, terms::kPrecision);
    add(tr("Provider"), provider_, terms::kProvider);
    add(tr("Packs"), packs_,
        tr("Pack: a set of kernels that is registered together. Without the pack for the weight's order, the call "
           "falls back to the reference kernel."));
    add(tr("Threads"), threads_, terms::kThreads);
    add(tr("Fault"), fault_,
        tr("Fault: a known kernel bug, replayed on purpose so that you can see what it looks like."));

    auto* run = new QPushButton(tr("▶ Run"));
    run->setAccessibleName(tr("Run"));
    run->setToolTip(tr("Multiply the selected weight, and judge the result against ground truth (F5)"));
    QFont bold = run->font();
    bold.setBold(true);
    run->setFont(bold);
    run->setDefault(true);
    auto* runAll = new QPushButton(tr("Run all kernels"));
    runAll->setToolTip(tr("Run every kernel that this CPU has for the weight's format (Shift+F5)"));
    connect(run, &QPushButton::clicked, &workspace_, &Workspace::run);
    connect(runAll, &QPushButton::clicked, this, [this] { workspace_.runAllKernels(kernels_.kernel()); });
    auto* buttons = new QVBoxLayout;
    buttons->setSpacing(4);
    buttons->addWidget(run);
    buttons->addWidget(runAll);
    row->addLayout(buttons);
    setFocusProxy(rows_);
}

bool RunBar::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) {
        // A splitter does not ask for the height that a width needs.
        setFixedHeight(layout()->totalHeightForWidth(width()));
    }
    return QWidget::event(event);
}

void RunBar::store() {
    RunSettings settings = workspace_.settings();
    settings.order = chosen<BlockOrder>(*order_);
    settings.storage = chosen<StorageKind>(*storage_);
    settings.precision = chosen<Precision>(*precision_).value_or(Precision::Exact);
    settings.threads = threads_->value();
    settings.kernel = nullptr;
    if (provider_->currentIndex() < builtInProviders_) {
        settings.userKernel.reset();
        settings.provider = provider_->currentData().toString().toStdString();
    } else if (provider_->currentData().toBool() && !settings.userKernel) {
        settings.userKernel = kernels_.kernel();
    }
    workspace_.setSettings(settings);
}

void RunBar::showSettings() {
    const RunSettings& settings = workspace_.settings();
    const ActivationSpec& activation = workspace_.activation();
    const QSignalBlocker quietRows(rows_);
    const QSignalBlocker quietThreads(threads_);
    const bool given = activation.kind == ActivationKind::Given;
    const std::int64_t generatedRows = activation.rank == 1 ? 1 : activation.rows;
    // Setting the value that a box has already would move the cursor of someone who is typing it.
    for (const auto& [box, value] :
         {std::pair(rows_, static_cast<int>(given ? activation.given.rows() : generatedRows)),
          std::pair(threads_, settings.threads)}) {
        if (box->value() != value) {
            box->setValue(value);
        }
    }
    rows_->setEnabled(!given && activation.rank > 1);
    choose(*order_, settings.order);
    choose(*storage_, settings.storage);
    choose(*precision_, std::optional(settings.precision));
    activation_->setWords(activationWords(activation));
    packs_->setWords(packWords(settings));
    fault_->setWords(settings.faults.empty() ? tr("none") : toQString(idsOf(settings.faults, " + ")));
    showProviders();
    for (QWidget* control : std::array<QWidget*, 6>{order_, storage_, precision_, packs_, fault_, threads_}) {
        control->setEnabled(!settings.userKernel);
    }
}

/// After the built-in providers come the user's kernel, whose data is true, and a kernel that was asked for by name.
void RunBar::showProviders() {
    const RunSettings& settings = workspace_.settings();
    while (provider_->count() > builtInProviders_) {
        provider_->removeItem(builtInProviders_);
    }
    provider_->setCurrentIndex(std::max(0, provider_->findData(toQString(settings.provider))));
    if (settings.userKernel || kernels_.fitsWeight()) {
        provider_->addItem(tr("my kernel"), true);
    }
    if (settings.kernel != nullptr) {
        provider_->addItem(toQString(settings.kernel->name), false);
    }
    if (settings.kernel != nullptr || settings.userKernel) {
        provider_->setCurrentIndex(provider_->count() - 1);
    }
}

}  // namespace quantlens
