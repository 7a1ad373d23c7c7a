#pragma once

#include <QSplitter>

class QPlainTextEdit;
class QTableView;

namespace quantlens {

class MetadataItemsModel;
class MetadataModel;
class Workspace;

/// The open model's metadata, and below it the whole of the selected value. It reads nothing until it is shown.
class MetadataPanel : public QSplitter {
    Q_OBJECT

public:
    explicit MetadataPanel(Workspace& workspace);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void load();
    void showValue(const QModelIndex& index);
    void showWords(const QString& words);

    Workspace& workspace_;
    MetadataModel* entries_;
    MetadataItemsModel* items_;
    QPlainTextEdit* text_;
    QTableView* itemTable_;
    bool loaded_ = false;
};

}  // namespace quantlens
