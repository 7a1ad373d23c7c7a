#include "app/dialogs/path_field.h"

#include <QBoxLayout>
#include <QDir>
#include <QFileInfo>
#include <QLineEdit>
#include <QPushButton>
#include <QUrl>

#include "core/support/error.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/file_text.h"

namespace quantlens {

PathField::PathField(const QString& name, const QString& filter, const QString& placeholder) : edit_(new QLineEdit) {
    setAccessibleName(name);
    edit_->setAccessibleName(name);
    edit_->setPlaceholderText(placeholder);
    edit_->setMinimumWidth(44 * fontMetrics().averageCharWidth());
    auto* browse = new QPushButton(tr("Browse…"));
    browse->setAccessibleName(tr("Browse for: %1").arg(name));
    browse->setAutoDefault(false);
    // A label's mnemonic skips a widget that takes no focus.
    setFocusPolicy(Qt::StrongFocus);
    setFocusProxy(edit_);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(edit_);
    row->addWidget(browse);

    connect(edit_, &QLineEdit::textChanged, this, &PathField::changed);
    connect(browse, &QPushButton::clicked, this, [this, name, filter] {
        askToOpen(this, name, filter, [this](const auto& chosen) { setPath(chosen); }, fromPath(path().parent_path()));
    });
}

std::filesystem::path PathField::path() const {
    QString text = edit_->text();
    if (!QFileInfo::exists(text)) {
        text = text.trimmed();
        if (text.size() > 1 && text.front() == text.back() && QStringView(u"\"'").contains(text.front())) {
            text = text.mid(1, text.size() - 2);
        }
        if (text.startsWith("file:")) {
            text = QUrl(text).toLocalFile();
        } else if (text.startsWith("~/")) {
            text.replace(0, 1, QDir::homePath());
        }
    }
    return text.isEmpty() ? std::filesystem::path() : toPath(QFileInfo(text).absoluteFilePath());
}

std::filesystem::path PathField::existingPath() const {
    const QString chosen = fromPath(path());
    if (!QFileInfo(chosen).isFile()) {
        const QString cause = chosen.isEmpty() ? tr("choose a file") : tr("there is no file %1").arg(chosen);
        throw Error(tr("%1: %2.").arg(accessibleName(), cause).toStdString());
    }
    return path();
}

void PathField::setPath(const std::filesystem::path& path) {
    edit_->setText(fromPath(path));
}

}  // namespace quantlens
