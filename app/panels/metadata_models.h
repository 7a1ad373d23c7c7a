#pragma once

#include <QAbstractListModel>

#include <string>
#include <vector>

#include "core/io/model.h"
#include "widgets/models/table_model.h"

namespace quantlens {

/// The keys and values of a model's header.
class MetadataModel : public TableModel {
    Q_OBJECT

public:
    explicit MetadataModel(QObject* parent);

    void setEntries(std::vector<MetadataEntry> entries);
    [[nodiscard]] const MetadataEntry& entry(int row) const { return entries_[row]; }

private:
    [[nodiscard]] int size() const override { return static_cast<int>(entries_.size()); }
    [[nodiscard]] TableCell cell(int row, int column) const override;

    std::vector<MetadataEntry> entries_;
};

/// The items of one array, read a page at a time, so that a whole vocabulary costs no more than what is on screen.
class MetadataItemsModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    void setArray(const Model& model, std::size_t entry, std::int64_t count);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : count_; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Model model_;
    std::size_t entry_ = 0;
    int count_ = 0;
    mutable std::int64_t pageStart_ = 0;
    mutable std::vector<std::string> page_;
};

}  // namespace quantlens
