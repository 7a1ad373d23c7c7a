#include "app/panels/tensor_tree_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "widgets/base/file_text.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

/// The name up to its first part that is a number, such as "blk.0". Empty if it has none before its last part.
std::string_view layerOf(std::string_view name) {
    for (std::size_t first = 0, dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', first)) {
        if (dot > first && name.find_first_not_of("0123456789", first) == dot) {
            return name.substr(0, dot);
        }
        first = dot + 1;
    }
    return {};
}

QString tensorCellText(const TensorInfo& info, int column) {
    if (column == TensorTreeModel::NameColumn) {
        const std::size_t layerSize = layerOf(info.name).size();
        const QString name = nameText(std::string_view(info.name).substr(layerSize > 0 ? layerSize + 1 : 0));
        return info.problem.empty() ? name : QStringLiteral("⚠ ") + name;
    }
    return nameText(column == TensorTreeModel::FormatColumn ? info.typeName
                                                            : fmt::format("{}", fmt::join(info.shape, "×")));
}

bool hasEveryWord(const TensorInfo& info, const QStringList& words) {
    const QString text = toQString(fmt::format("{} {} {}", info.name, info.typeName, fmt::join(info.shape, "x")));
    return std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

QString tensorTooltip(const TensorInfo& info) {
    QString text = TensorTreeModel::tr("%1\n%2 %3, %4 at byte %5")
                       .arg(nameText(info.name), nameText(info.typeName), toQString(info.shape.toString()),
                            bytesText(info.bytes), countText(info.offset));
    return plainTooltip(info.problem.empty() ? text
                                             : text + TensorTreeModel::tr("\nIt %1").arg(toQString(info.problem)));
}

}  // namespace

void TensorTreeModel::setModel(const Model& model, const QString& filter) {
    const QStringList words = filter.simplified().replace(u'×', u'x').split(' ', Qt::SkipEmptyParts);
    beginResetModel();
    model_ = model;
    branches_.clear();
    shownCount_ = 0;
    std::unordered_map<std::string_view, std::size_t> branchOfLayer;
    for (std::size_t tensor = 0; tensor < model_.tensors().size(); ++tensor) {
        const TensorInfo& info = model_.tensors()[tensor];
        if (!words.isEmpty() && !hasEveryWord(info, words)) {
            continue;
        }
        const std::string_view layer = layerOf(info.name);
        const std::size_t branch =
            layer.empty() ? branches_.size() : branchOfLayer.try_emplace(layer, branches_.size()).first->second;
        if (branch == branches_.size()) {
            branches_.push_back({layer});
        }
        branches_[branch].tensors.push_back(tensor);
        ++shownCount_;
    }
    sortLayers();
    endResetModel();
}

/// Files list their tensors alphabetically, which puts layer 10 before layer 2, or in no order at all.
void TensorTreeModel::sortLayers() {
    std::unordered_map<std::string_view, std::size_t> placeOfFamily;
    for (Branch& branch : branches_) {
        const std::string_view family = branch.layer.substr(0, branch.layer.rfind('.') + 1);
        const std::size_t own = branch.tensors.front();
        branch.place = branch.layer.empty() ? own : placeOfFamily.try_emplace(family, own).first->second;
        // A GGUF lists a layer's tensors in the order in which they are used, which is worth keeping.
        if (model_.kind() == FileKind::Safetensors) {
            std::ranges::sort(branch.tensors, {},
                              [this](std::size_t tensor) -> std::string_view { return model_.tensors()[tensor].name; });
        }
    }
    std::ranges::sort(branches_, {},
                      [](const Branch& branch) { return std::tuple(branch.place, branch.layer.size(), branch.layer); });
}

const TensorInfo* TensorTreeModel::tensorAt(const QModelIndex& index) const {
    if (!index.isValid()) {
        return nullptr;
    }
    if (index.internalId() != 0) {
        return &model_.tensors()[branches_[index.internalId() - 1].tensors[index.row()]];
    }
    const Branch& branch = branches_[index.row()];
    return branch.layer.empty() ? &model_.tensors()[branch.tensors.front()] : nullptr;
}

QModelIndex TensorTreeModel::indexOfTensor(std::size_t tensor) const {
    for (int row = 0; row < std::ssize(branches_); ++row) {
        const Branch& branch = branches_[row];
        if (const auto found = std::ranges::find(branch.tensors, tensor); found != branch.tensors.end()) {
            const QModelIndex top = index(row, 0);
            return branch.layer.empty() ? top : index(static_cast<int>(found - branch.tensors.begin()), 0, top);
        }
    }
    return {};
}

// An index's id is zero at the top level, and otherwise one more than its parent's row.
QModelIndex TensorTreeModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, parent.row() + 1) : QModelIndex();
}

QModelIndex TensorTreeModel::parent(const QModelIndex& child) const {
    return child.internalId() != 0 ? index(static_cast<int>(child.internalId() - 1), 0) : QModelIndex();
}

int TensorTreeModel::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid()) {
        return static_cast<int>(branches_.size());
    }
    return parent.column() == 0 && tensorAt(parent) == nullptr
               ? static_cast<int>(branches_[parent.row()].tensors.size())
               : 0;
}

QVariant TensorTreeModel::data(const QModelIndex& index, int role) const {
    const TensorInfo* info = tensorAt(index);
    if (info == nullptr) {
        const bool named = index.isValid() && role == Qt::DisplayRole && index.column() == NameColumn;
        return named ? nameText(branches_[index.row()].layer) : QVariant();
    }
    if (role == Qt::ToolTipRole) {
        return tensorTooltip(*info);
    }
    return role == Qt::DisplayRole ? tensorCellText(*info, index.column()) : QVariant();
}

QString TensorTreeModel::longestText(Column column) const {
    constexpr std::size_t kSampled = 300;
    QString longest = headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
    for (const TensorInfo& info : model_.tensors().first(std::min(kSampled, model_.tensors().size()))) {
        if (const QString text = tensorCellText(info, column); text.size() > longest.size()) {
            longest = text;
        }
    }
    return longest;
}

QVariant TensorTreeModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Name"), tr("Format"), tr("Shape")}.value(section);
}

}  // namespace quantlens
