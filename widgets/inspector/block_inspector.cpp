#include "widgets/inspector/block_inspector.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>
#include <QToolButton>

#include "core/support/error.h"
#include "widgets/base/text.h"
#include "widgets/inspector/anatomy_view.h"

namespace quantlens {
namespace {

const char* const kInspectorHint = "Pick a block in a grid to see its bytes, fields and weights.";

}  // namespace

BlockInspector::BlockInspector(QWidget* parent)
    : View(tr("Block inspector"), tr(kInspectorHint), parent),
      content_(new QWidget(this)),
      heading_(headingLabel()),
      explanation_(paragraphLabel()),
      anatomyView_(new AnatomyView) {
    auto* copy = new QToolButton;
    copy->setText(tr("Copy"));
    copy->setAccessibleName(tr("Copy the block"));
    copy->setAutoRaise(true);
    copy->setPopupMode(QToolButton::InstantPopup);
    copy->setMenu(new QMenu(copy));
    BlockInspector::addActionsTo(*copy->menu());
    auto* header = new QHBoxLayout;
    header->addWidget(heading_, 1);
    header->addWidget(copy);

    anatomyView_->setFont(smallFont());
    QScrollArea* scroll = makeScrollArea();
    scroll->setWidget(anatomyView_);
    scroll->setFocusPolicy(Qt::NoFocus);

    // Of one height, so that the tables do not move under the pointer as the words change.
    explanation_->setFont(smallFont());
    explanation_->setAlignment(Qt::AlignTop);
    explanation_->setFixedHeight(5 * explanation_->fontMetrics().lineSpacing() + 2);
    explanation_->setAccessibleName(tr("Formula"));

    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins(4, 2, 2, 0);
    column->setSpacing(3);
    column->addLayout(header);
    column->addWidget(scroll, 1);
    column->addWidget(explanation_);
    fillWith(content_);
    content_->hide();

    connect(anatomyView_, &AnatomyView::litChanged, this, [this] { explanation_->setText(explanation()); });
    connect(anatomyView_, &AnatomyView::elementSelected, this, &BlockInspector::elementSelected);
}

void BlockInspector::setBlock(const Storage& storage, BlockIndex block) {
    try {
        anatomy_ = std::make_shared<BlockAnatomy>(storage, block);
    } catch (const Error& error) {
        clear();
        setEmptyText(error.what());
        return;
    }
    const Format& format = storage.format();
    heading_->setText(QString("%1 %2 · %3 · %4")
                          .arg(format.isPacked() ? tr("Block") : tr("Weight"), pairText(block.row, block.block),
                               toQString(format.name), bytesText(format.blockBytes)));
    anatomyView_->setAnatomy(anatomy_);
    content_->show();
    update();
}

void BlockInspector::clear() {
    anatomy_.reset();
    anatomyView_->setAnatomy(nullptr);
    content_->hide();
    setEmptyText(tr(kInspectorHint));
}

void BlockInspector::setSelectedElement(std::optional<int> element) {
    anatomyView_->setSelectedElement(element);
}

QString BlockInspector::explanation() const {
    return anatomyView_->lit().words;
}

void BlockInspector::copyAsHex() const {
    if (anatomy_) {
        QGuiApplication::clipboard()->setText(toQString(anatomy_->toHex()));
    }
}

void BlockInspector::copyAsCArray() const {
    if (anatomy_) {
        QGuiApplication::clipboard()->setText(toQString(anatomy_->toCArray()));
    }
}

void BlockInspector::addActionsTo(QMenu& menu) {
    menu.addAction(tr("Copy as &hex"), this, &BlockInspector::copyAsHex);
    menu.addAction(tr("Copy as &C array"), this, &BlockInspector::copyAsCArray);
    View::addActionsTo(menu);
}

}  // namespace quantlens
