#pragma once

#include <memory>
#include <optional>

#include "core/tensor/storage.h"
#include "widgets/base/view.h"

class QLabel;

namespace quantlens {

class AnatomyView;
class BlockAnatomy;

/// One block of any format: its bytes coloured by field, its fields, and its decoded weights. Pointing at a weight
/// lights the bits that make it and fills in its formula, and pointing at bits lights the weights that they serve.
class BlockInspector : public View {
    Q_OBJECT

public:
    explicit BlockInspector(QWidget* parent = nullptr);

    /// A block that cannot be read empties the view, which then gives the cause.
    void setBlock(const Storage& storage, BlockIndex block);
    void clear();
    /// The weight's position in its block. Emits no signal.
    void setSelectedElement(std::optional<int> element);

    /// What the pointer or the selection is on, in words and numbers.
    [[nodiscard]] QString explanation() const;
    void copyAsHex() const;
    void copyAsCArray() const;

    [[nodiscard]] AnatomyView& anatomyView() const { return *anatomyView_; }
    [[nodiscard]] bool isEmpty() const override { return anatomy_ == nullptr; }
    void addActionsTo(QMenu& menu) override;
    [[nodiscard]] QSize sizeHint() const override { return {300, 380}; }

signals:
    void elementSelected(int element);

private:
    std::shared_ptr<const BlockAnatomy> anatomy_;
    QWidget* content_;
    QLabel* heading_;
    QLabel* explanation_;
    AnatomyView* anatomyView_;
};

}  // namespace quantlens
