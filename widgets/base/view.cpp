#include "widgets/base/view.h"

#include <QBoxLayout>
#include <QBuffer>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollArea>
#include <QScrollBar>

#include "core/io/output_file.h"
#include "core/support/error.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/file_text.h"
#include "widgets/base/text.h"
#include "widgets/base/theme.h"

namespace quantlens {

View::View(const QString& name, QString emptyText, QWidget* parent)
    : QWidget(parent), emptyText_(std::move(emptyText)) {
    setAccessibleName(name);
}

void View::setEmptyText(const QString& text) {
    emptyText_ = text;
    update();
}

void View::settle() {
    // Being grabbed is what makes Qt catch up on the sizes that it has put off. A picture needs them, and a new
    // chart changes them.
    grab(QRect(0, 0, 1, 1));
    finishDrawing();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    grab(QRect(0, 0, 1, 1));
}

QImage View::toImage() {
    // QPainter's coordinates go no further.
    constexpr int kTallestImage = 32767;
    settle();
    QScrollBar* bar = scrolledPart_ != nullptr ? scrolledPart_->verticalScrollBar() : nullptr;
    if (bar == nullptr || bar->maximum() == 0) {
        return grab().toImage();
    }
    const QSize shown = size();
    const QSize whole = shown + QSize(0, bar->maximum());
    if (whole.height() * devicePixelRatioF() > kTallestImage) {
        throw Error(tr("The view is taller than the %1 pixels that an image can have.")
                        .arg(countText(kTallestImage))
                        .toStdString());
    }
    const int position = bar->value();
    scrolledPart_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    resize(whole);
    QImage image = grab().toImage();
    resize(shown);
    scrolledPart_->setVerticalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    settle();
    bar->setValue(position);
    return image;
}

void View::savePng(const QString& path) {
    QBuffer png;
    toImage().save(&png, "PNG");
    writeFile(path, png.data());
}

void View::finishDrawingIn(QWidget& window) {
    for (View* view : window.findChildren<View*>()) {
        if (view->isVisibleTo(&window)) {
            view->finishDrawing();
        }
    }
}

void View::addActionsTo(QMenu& menu) {
    menu.addAction(tr("Copy as &image"), this,
                   [this] { attempt([this] { QGuiApplication::clipboard()->setImage(toImage()); }); });
    addSaveAction(menu, "png", [this](const QString& path) { savePng(path); });
}

void View::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    painter.fillRect(rect(), theme.background);
    if (isEmpty()) {
        painter.setPen(theme.mutedText);
        painter.drawText(rect().adjusted(16, 2, -16, -2), Qt::AlignCenter | Qt::TextWordWrap, emptyText_);
    } else {
        paintContent(painter);
    }
}

void View::contextMenuEvent(QContextMenuEvent* event) {
    if (isEmpty()) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addActionsTo(*menu);
    menu->popup(event->globalPos());
}

void View::addSaveAction(QMenu& menu, const QString& suffix, const std::function<void(const QString&)>& save) {
    menu.addAction(tr("Save as %1…").arg(suffix.toUpper()), this, [this, suffix, save] {
        const QString name = accessibleName().toLower().replace(QRegularExpression("\\W+"), "-") + '.' + suffix;
        askToSave(this, tr("Save as %1").arg(suffix.toUpper()), name,
                  [this, save](const std::filesystem::path& path) { attempt([&] { save(fromPath(path)); }); });
    });
}

void View::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        auto* box = new QMessageBox(QMessageBox::Warning, accessibleName(), error.what(), QMessageBox::Ok, this);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->setTextFormat(Qt::PlainText);
        box->open();
    }
}

void View::writeFile(const QString& path, const QByteArray& contents) {
    quantlens::writeFile(toPath(path), std::string_view(contents.data(), contents.size()));
}

QScrollArea* View::makeScrollArea() {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setScrolledPart(area);
    return area;
}

void View::fillWith(QWidget* child) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(child);
}

QFont View::smallFont() const {
    QFont small = font();
    small.setPixelSize(qRound(fontInfo().pixelSize() * 0.88));
    return small;
}

}  // namespace quantlens
