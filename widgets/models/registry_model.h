#pragma once

#include "core/dispatch/registry.h"
#include "widgets/models/table_model.h"

namespace quantlens {

/// Every kernel of a registry, by format and order, and whether this CPU can run it.
class RegistryModel : public TableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { KernelColumn, FormatColumn, OrderColumn, PrecisionColumn, NeedsColumn, CpuColumn };

    explicit RegistryModel(const Registry& registry = Registry::standard(), QObject* parent = nullptr);

    /// Stars the kernel that served the shown run. It may be null.
    void setServingKernel(const Kernel* kernel);
    [[nodiscard]] const Kernel& kernelAt(int row) const { return *kernels_[row]; }
    /// −1 if it is not there.
    [[nodiscard]] int rowOf(const Kernel* kernel) const;

private:
    [[nodiscard]] int size() const override { return static_cast<int>(kernels_.size()); }
    [[nodiscard]] TableCell cell(int row, int column) const override;

    std::vector<const Kernel*> kernels_;
    const Kernel* serving_ = nullptr;
};

}  // namespace quantlens
