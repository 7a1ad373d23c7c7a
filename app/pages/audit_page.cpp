#include "app/pages/audit_page.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QTableView>

#include "app/controls/tables.h"
#include "app/workspace/workspace.h"
#include "core/support/text.h"
#include "widgets/base/file_text.h"
#include "widgets/base/text.h"
#include "widgets/models/audit_model.h"

namespace quantlens {

AuditPage::AuditPage(Workspace& workspace)
    : workspace_(workspace),
      model_(new AuditModel(this)),
      table_(
          makeSortedTable(tr("Audit"), model_,
                          tr("An audit goes over every tensor of the model. It finds NaN and infinite scales, overlaps "
                             "and wrong sizes, and runs each weight on its kernel against ground truth."))),
      summary_(paragraphLabel()),
      detail_(paragraphLabel()),
      exportButtons_(new QWidget) {
    constexpr int kArrivalMilliseconds = 150;
    auto* begin = new QPushButton(tr("▶ Audit the model"));
    begin->setAccessibleName(tr("Audit the model"));
    begin->setToolTip(
        tr("Check and multiply every tensor, with the run bar's order, storage, precision, provider and packs (F6)"));
    summary_->setObjectName("auditSummary");
    detail_->setContentsMargins(6, 0, 6, 4);

    auto* buttons = new QHBoxLayout(exportButtons_);
    buttons->setContentsMargins({});
    for (const auto& format : {std::pair(QString("JSON"), &auditAsJson), std::pair(QString("CSV"), &auditAsCsv)}) {
        auto* button = new QPushButton(tr("Export %1…").arg(format.first));
        connect(button, &QPushButton::clicked, this, [this, format] {
            emit exportRequested(tr("Export Audit"), "audit." + format.first.toLower(),
                                 [audit = audit_, write = format.second] { return write(*audit); });
        });
        buttons->addWidget(button);
    }
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(6, 6, 6, 0);
    bar->addWidget(begin);
    bar->addWidget(summary_, 1);
    bar->addWidget(exportButtons_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(bar);
    column->addWidget(table_, 1);
    column->addWidget(detail_);

    arrivalTimer_.setSingleShot(true);
    arrivalTimer_.setInterval(kArrivalMilliseconds);
    connect(&arrivalTimer_, &QTimer::timeout, this, &AuditPage::showArrivals);
    connect(begin, &QPushButton::clicked, this, &AuditPage::start);
    connect(table_, &QTableView::activated, this, &AuditPage::goTo);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &AuditPage::showRow);
    connect(&workspace, &Workspace::modelChanged, this, &AuditPage::reset);
    connect(&workspace.jobs(), &Jobs::changed, this, &AuditPage::showSummary);
    reset();
}

void AuditPage::reset() {
    started_ = false;
    audit_.reset();
    arrivals_.clear();
    model_->clear();
    workspace_.jobs().cancel(Lane::Audit);
    table_->hideColumn(AuditModel::FindingsColumn);
    fitColumns(*table_);
    showRow({});
    showSummary();
}

void AuditPage::start() {
    reset();
    started_ = true;
    const RunSettings& bar = workspace_.settings();
    AuditOptions options{{.order = bar.order,
                          .storage = bar.storage,
                          .precision = bar.precision,
                          .provider = bar.provider,
                          .packs = bar.packs,
                          .threads = bar.threads}};
    workspace_.jobs().start(
        Lane::Audit, tr("Auditing %1").arg(nameText(workspace_.model().name())),
        [this, model = workspace_.model(), options](JobContext& job) mutable {
            options.onRow = [&](const AuditRow& row) {
                job.post([this, row] {
                    arrivals_.push_back(row);
                    if (!arrivalTimer_.isActive()) {
                        arrivalTimer_.start();
                    }
                });
            };
            return std::make_shared<const Audit>(auditModel(model, options, &job.progress));
        },
        [this](std::shared_ptr<const Audit> audit) {
            audit_ = std::move(audit);
            showArrivals();
            if (!audit_->passed()) {
                table_->sortByColumn(AuditModel::StatusColumn, Qt::AscendingOrder);
                table_->selectRow(0);
                fitColumns(*table_);
            }
        });
}

void AuditPage::showArrivals() {
    if (!arrivals_.empty()) {
        if (std::ranges::any_of(arrivals_, [](const AuditRow& row) { return !row.findings.empty(); })) {
            table_->showColumn(AuditModel::FindingsColumn);
        }
        model_->append(std::exchange(arrivals_, {}));
        fitColumns(*table_);
    }
    showRow(table_->currentIndex());
    showSummary();
}

void AuditPage::showSummary() {
    const Model& model = workspace_.model();
    const QString all = countText(std::ssize(model.tensors()), tr("tensor"));
    const QString done = countText(model_->rowCount());
    exportButtons_->setEnabled(audit_ != nullptr);
    if (audit_) {
        summary_->setText((audit_->passed() ? "✓ " : "✗ ") + toQString(audit_->summary()));
    } else if (!started_) {
        summary_->setText(tr("%1, %2").arg(nameText(model.name()), all));
    } else {
        summary_->setText(
            (workspace_.jobs().busy(Lane::Audit) ? tr("%1 of %2…") : tr("Stopped after %1 of %2")).arg(done, all));
    }
}

void AuditPage::showRow(const QModelIndex& index) {
    constexpr std::size_t kLongestDetail = 400;
    detail_->setVisible(model_->rowCount() > 0);
    QString text = tr("Double-click a row, or press Enter, to go to the tensor and its first bad block.");
    if (index.isValid()) {
        const AuditRow& row = model_->rowAt(sourceRow(index));
        if (const std::string words = row.findings.empty() ? row.fallback : row.summary(); !words.empty()) {
            text =
                nameText(row.tensor.name) + ": " + toQString(printable(shortened(words, kLongestDetail))) + '\n' + text;
        }
    }
    detail_->setText(text);
}

void AuditPage::goTo(const QModelIndex& index) {
    const AuditRow row = model_->rowAt(sourceRow(index));
    const std::optional<BadBlock> bad = row.badBlocks.empty() ? std::nullopt : std::optional(row.badBlocks.front());
    workspace_.selectTensor(bad && bad->matrix ? matrixName(row.tensor.name, *bad->matrix) : row.tensor.name);
    workspace_.withOperands([this, bad, tensor = row.index] {
        const WeightPtr& weight = workspace_.weight();
        if (weight && weight->isOf(workspace_.model()) && weight->tensor.index == tensor) {
            workspace_.selectBlock(bad ? bad->at : BlockIndex{});
            emit tensorChosen();
        }
    });
}

}  // namespace quantlens
