#include "widgets/history_view.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QTableView>

#include <cmath>

#include "widgets/base/table_style.h"
#include "widgets/base/text.h"
#include "widgets/base/theme.h"
#include "widgets/models/table_model.h"

namespace quantlens {

class HistoryModel : public TableModel {
public:
    enum Column : std::uint8_t { BlockColumn, ShareColumn, SumColumn, ReadColumn, ReplayedColumn, ReplayedSumColumn };

    explicit HistoryModel(QObject* parent)
        : TableModel(
              {blockColumn(),
               {"Share", "The block's weights times their inputs.", true},
               {"Sum", "The true sum up to and with this block.", true},
               {"Read", "The block that the fault read in this one's place. If it read across several, the first.",
                true},
               {"Gave", "What the fault added in place of the share.", true},
               {"Its sum", "The faulty sum up to and with this block.", true}},
              parent) {}

    void setSteps(std::vector<HistoryStep> steps, bool dense) {
        beginResetModel();
        setColumn(BlockColumn, dense
                                   ? TableColumn{"Input", "The first of a run of inputs. A dense weight has no blocks."}
                                   : blockColumn());
        steps_ = std::move(steps);
        largest_ = 0;
        for (const HistoryStep& step : steps_) {
            for (const double share : {step.share, step.replayedShare}) {
                largest_ = std::isfinite(share) ? std::max(largest_, std::abs(share)) : largest_;
            }
        }
        endResetModel();
    }
    [[nodiscard]] const std::vector<HistoryStep>& steps() const { return steps_; }
    [[nodiscard]] double largestShare() const { return largest_; }

private:
    static TableColumn blockColumn() { return {"Block", "The input block of this output's weight row."}; }
    [[nodiscard]] int size() const override { return static_cast<int>(steps_.size()); }
    [[nodiscard]] TableCell cell(int row, int column) const override {
        using enum TableCell::Tone;
        const HistoryStep& step = steps_[row];
        const auto number = [](double value, TableCell::Tone tone) {
            return TableCell{numberText(value, 3), value, std::isfinite(value) ? tone : Bad, numberText(value, 9)};
        };
        switch (column) {
            case BlockColumn:
                return {countText(step.block.block), row, Plain, pairText(step.block.row, step.block.block)};
            case ShareColumn:
                return number(step.share, Plain);
            case SumColumn:
                return number(step.runningSum, Plain);
            case ReadColumn:
                return step.readInstead ? TableCell{pairText(step.readInstead->row, step.readInstead->block), {}, Bad}
                                        : TableCell{"itself", {}, Muted};
            case ReplayedColumn:
                return number(step.replayedShare, step.replayedShare == step.share ? Muted : Bad);
            default:
                return number(step.replayedSum, Plain);
        }
    }

    std::vector<HistoryStep> steps_;
    double largest_ = 0;
};

namespace {

/// Draws a share as a bar from a zero line, in the room that its number leaves on the left, if there is any.
class ShareBarDelegate : public QStyledItemDelegate {
public:
    explicit ShareBarDelegate(HistoryModel* model) : QStyledItemDelegate(model), model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        constexpr int kLeastRoom = 16;
        QStyledItemDelegate::paint(painter, option, index);
        const double share = index.data(kSortRole).toDouble() / model_->largestShare();
        const QRectF room = option.rect.adjusted(2, 4, -option.fontMetrics.horizontalAdvance("−0.000888") - 4, -4);
        if (std::isfinite(share) && room.width() >= kLeastRoom) {
            const QRectF bar(room.center().x(), room.top(), share * room.width() / 2, room.height());
            painter->fillRect(bar.normalized(), categoryColor(share < 0 ? 1 : 4));
        }
    }

private:
    const HistoryModel* model_;
};

}  // namespace

HistoryView::HistoryView(QWidget* parent)
    : View(tr("Output history"), tr("Pick a cell of the divergence map to see what each block adds to it."), parent),
      content_(new QWidget(this)),
      heading_(headingLabel()),
      summary_(paragraphLabel()),
      table_(new QTableView),
      model_(new HistoryModel(this)) {
    summary_->setFont(smallFont());
    table_->setFont(smallFont());
    table_->setModel(model_);
    styleTable(*table_, tr("Each block's share"));
    // Six columns of numbers in a narrow panel have no room for padding.
    table_->setStyle(nullptr);
    table_->horizontalHeader()->setStyle(nullptr);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->horizontalHeader()->setMinimumSectionSize(30);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    setScrolledPart(table_);
    auto* bars = new ShareBarDelegate(model_);
    table_->setItemDelegateForColumn(HistoryModel::ShareColumn, bars);
    table_->setItemDelegateForColumn(HistoryModel::ReplayedColumn, bars);

    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins(6, 4, 2, 0);
    column->setSpacing(2);
    column->addWidget(heading_);
    column->addWidget(summary_);
    column->addWidget(table_, 1);
    fillWith(content_);
    content_->hide();

    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& row) {
        if (row.isValid() && !selecting_) {
            const HistoryStep step = model_->steps()[row.row()];
            emit stepSelected(step.block, step.readInstead);
        }
    });
}

void HistoryView::setHistory(CellHistory history, const GroundTruth& truth, const Run& run, const ErrorSplit* split) {
    const std::int64_t index = truth.indexOf(history.cell);
    const double expected = truth.values[index];
    const float observed = run.output.floats()[index];
    const float tolerance = truth.tolerances(run.verdict.arithmetic)[index];
    heading_->setText(tr("Output %1  %2")
                          .arg(pairText(history.cell.row, history.cell.column),
                               errorRatio(expected, tolerance, observed) <= 1 ? "✓ agrees" : "✗ diverges"));
    QString text = tr("Truth %1, kernel %2\nError %3, %5 tolerance %4")
                       .arg(numberText(expected, 7), numberText(observed, 7), numberText(observed - expected, 3),
                            numberText(tolerance, 2), toQString(nameOf(run.verdict.arithmetic)));
    if (split != nullptr) {
        const double rounded = split->afterAdapter[index];
        text += tr("\nAdapter's part %1, kernel's %2")
                    .arg(numberText(rounded - expected, 3), numberText(observed - rounded, 3));
    }
    summary_->setText(text);

    const bool misread =
        std::ranges::any_of(history.steps, [](const HistoryStep& step) { return step.readInstead.has_value(); });
    const bool replayed = misread || std::ranges::any_of(history.steps, [](const HistoryStep& step) {
                              return step.replayedShare != step.share && !std::isnan(step.share);
                          });
    model_->setSteps(std::move(history.steps), !truth.weight.format().isPacked());
    table_->setColumnHidden(HistoryModel::ReadColumn, !misread);
    table_->setColumnHidden(HistoryModel::ReplayedColumn, !replayed);
    table_->setColumnHidden(HistoryModel::ReplayedSumColumn, !replayed);

    content_->show();
    update();
}

void HistoryView::clear() {
    model_->setSteps({}, false);
    content_->hide();
    update();
}

void HistoryView::setSelectedBlock(std::optional<BlockIndex> block) {
    const QScopedValueRollback quiet(selecting_, true);
    const std::vector<HistoryStep>& steps = model_->steps();
    // A dense weight's step covers many inputs, and is named by the first.
    const auto reached = std::ranges::count_if(steps, [&](const HistoryStep& step) {
        return block && step.block.row == block->row && step.block.block <= block->block;
    });
    table_->setCurrentIndex(model_->index(static_cast<int>(reached) - 1, HistoryModel::BlockColumn));
}

QString HistoryView::summary() const {
    return isEmpty() ? QString() : heading_->text() + '\n' + summary_->text();
}

bool HistoryView::isEmpty() const {
    return model_->steps().empty();
}

}  // namespace quantlens
