#pragma once

#include <QAbstractItemModel>

#include <optional>
#include <string_view>
#include <vector>

#include "core/io/model.h"

namespace quantlens {

/// A model's tensors, with those of one layer under a common row such as "blk.0".
class TensorTreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, FormatColumn, ShapeColumn, ColumnCount };

    using QAbstractItemModel::QAbstractItemModel;

    /// Keeps the tensors whose name, format or shape has every word of `filter`, ignoring case.
    void setModel(const Model& model, const QString& filter);

    [[nodiscard]] std::size_t shownCount() const { return shownCount_; }
    /// Of the title and the first few hundred tensors, since the layers of a model repeat.
    [[nodiscard]] QString longestText(Column column) const;
    /// Null for the row of a layer.
    [[nodiscard]] const TensorInfo* tensorAt(const QModelIndex& index) const;
    [[nodiscard]] QModelIndex indexOfTensor(std::size_t tensor) const;

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return ColumnCount; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// A top-level row. One with no layer name is a tensor on its own.
    struct Branch {
        std::string_view layer;
        std::vector<std::size_t> tensors;
        /// The same for all layers of a family, such as "blk", which stay together.
        std::size_t place = 0;
    };

    void sortLayers();

    Model model_;
    std::vector<Branch> branches_;
    std::size_t shownCount_ = 0;
};

}  // namespace quantlens
