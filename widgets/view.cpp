#include "widgets/view.h"

#include <QBoxLayout>
#include <QBuffer>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QRegularExpression>

#include "core/io/output_file.h"
#include "core/support/error.h"
#include "widgets/theme.h"

namespace quantlens {

View::View(const QString& name, QString emptyText, QWidget* parent)
    : QWidget(parent), emptyText_(std::move(emptyText)) {
    setAccessibleName(name);
}

void View::setEmptyText(const QString& text) {
    emptyText_ = text;
    update();
}

QImage View::toImage() {
    // A view that was never shown gets its layout from being grabbed.
    if (!isVisible()) {
        grab();
    }
    finishDrawing();
    return grab().toImage();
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
    menu.addAction(tr("Copy as &image"), this, [this] { QGuiApplication::clipboard()->setImage(toImage()); });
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
        QFileDialog dialog(this, tr("Save as %1").arg(suffix.toUpper()), {}, suffix.toUpper() + " (*." + suffix + ")");
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix(suffix);
        dialog.selectFile(accessibleName().toLower().replace(QRegularExpression("\\W+"), "-") + '.' + suffix);
        if (dialog.exec() != QDialog::Accepted) {
            return;
        }
        try {
            save(dialog.selectedFiles().constFirst());
        } catch (const Error& error) {
            QMessageBox box(QMessageBox::Warning, tr("Not saved"), error.what(), QMessageBox::Ok, this);
            box.setTextFormat(Qt::PlainText);
            box.exec();
        }
    });
}

void View::writeFile(const QString& path, const QByteArray& contents) {
    quantlens::writeFile(QFile::encodeName(path).toStdString(), std::string_view(contents.data(), contents.size()));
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
