#include "widgets/base/file_dialogs.h"

#include <QFileDialog>

#include "widgets/base/file_text.h"

namespace quantlens {
namespace {

void openFileDialog(QFileDialog* dialog, const PathHandler& chosen) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog->parent(),
                     [chosen](const QString& path) { chosen(toPath(path)); });
    dialog->open();
}

}  // namespace

void askToOpen(QWidget* parent, const QString& title, const QString& filter, const PathHandler& chosen,
               const QString& folder) {
    auto* dialog = new QFileDialog(parent, title, folder, filter);
    dialog->setFileMode(QFileDialog::ExistingFile);
    openFileDialog(dialog, chosen);
}

void askToSave(QWidget* parent, const QString& title, const QString& suggestion, const PathHandler& chosen) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    if (const QString suffix = QFileInfo(suggestion).suffix(); !suffix.isEmpty()) {
        dialog->setDefaultSuffix(suffix);
        dialog->setNameFilter(QFileDialog::tr("%1 files (*.%2)").arg(suffix.toUpper(), suffix));
    }
    dialog->selectFile(suggestion);
    openFileDialog(dialog, chosen);
}

}  // namespace quantlens
