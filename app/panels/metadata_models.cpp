#include "app/panels/metadata_models.h"

#include "widgets/base/file_text.h"
#include "widgets/base/text.h"

namespace quantlens {

MetadataModel::MetadataModel(QObject* parent)
    : TableModel({{tr("Key"), tr("A name in the file's header.")}, {tr("Value"), tr("Select a row to see all of it.")}},
                 parent) {}

void MetadataModel::setEntries(std::vector<MetadataEntry> entries) {
    beginResetModel();
    entries_ = std::move(entries);
    endResetModel();
}

TableCell MetadataModel::cell(int row, int column) const {
    const MetadataEntry& shown = entry(row);
    const QString value = shown.items > 0 ? countText(shown.items, tr("item")) : nameText(shown.text);
    return {.text = column == 0 ? nameText(shown.key) : value,
            .tooltip = tr("%1 (%2)\n%3").arg(nameText(shown.key), nameText(shown.type), nameText(shown.text))};
}

void MetadataItemsModel::setArray(const Model& model, std::size_t entry, std::int64_t count) {
    // A table view measures its rows in pixels, in an int.
    constexpr std::int64_t kMostRows = 4'000'000;
    beginResetModel();
    model_ = model;
    entry_ = entry;
    count_ = static_cast<int>(std::min(count, kMostRows));
    page_.clear();
    endResetModel();
}

QVariant MetadataItemsModel::data(const QModelIndex& index, int role) const {
    constexpr std::int64_t kPageItems = 512;
    if (!index.isValid() || role != Qt::DisplayRole) {
        return {};
    }
    const auto onPage = [&] { return index.row() >= pageStart_ && index.row() < pageStart_ + std::ssize(page_); };
    if (!onPage()) {
        pageStart_ = std::max<std::int64_t>(0, index.row() - kPageItems / 2);
        try {
            page_ = model_.metadataItems(entry_, pageStart_, kPageItems);
        } catch (const Error& error) {
            page_.assign(kPageItems, error.what());
        }
    }
    return onPage() ? nameText(page_[index.row() - pageStart_]) : QVariant();
}

QVariant MetadataItemsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Vertical && role == Qt::DisplayRole ? section : QVariant();
}

}  // namespace quantlens
