#include "widgets/models/registry_model.h"

#include <algorithm>
#include <tuple>

#include "core/format/table.h"
#include "widgets/base/text.h"

namespace quantlens {

RegistryModel::RegistryModel(const Registry& registry, QObject* parent)
    : TableModel({{tr("Kernel"), tr("Its provider, format and block order. A star marks the one that served the run.")},
                  {tr("Format"), tr("How the weight's values are stored.")},
                  {tr("Order"), tr("The order in which it expects the weight's blocks.")},
                  {tr("Precision"), tr("Exact is float32 throughout. Fast rounds to int8 or bf16.")},
                  {tr("Needs"), tr("The CPU features that it uses.")},
                  {tr("This CPU"), tr("Whether this CPU has those features.")}},
                 parent),
      kernels_(registry.kernels()) {
    std::ranges::stable_sort(kernels_, {}, [](const Kernel* kernel) {
        return std::tuple(std::ranges::find(allFormats(), &kernel->format()) - allFormats().begin(), kernel->order());
    });
}

void RegistryModel::setServingKernel(const Kernel* kernel) {
    for (const int row : {rowOf(std::exchange(serving_, kernel)), rowOf(kernel)}) {
        if (row >= 0) {
            emit dataChanged(index(row, KernelColumn), index(row, CpuColumn));
        }
    }
}

int RegistryModel::rowOf(const Kernel* kernel) const {
    const auto found = std::ranges::find(kernels_, kernel);
    return found == kernels_.end() ? -1 : static_cast<int>(found - kernels_.begin());
}

TableCell RegistryModel::cell(int row, int column) const {
    using enum TableCell::Tone;
    const Kernel& kernel = kernelAt(row);
    const TableCell::Tone tone = kernel.available ? Plain : Muted;
    switch (column) {
        case KernelColumn: {
            const QString name = toQString(kernel.name);
            return &kernel == serving_ ? TableCell{"★ " + name, name, Good} : TableCell{name, name, tone};
        }
        case FormatColumn:
            return {toQString(kernel.format().name), row, tone};
        case OrderColumn:
            return {kernel.format().isPacked() ? toQString(nameOf(kernel.order())) : tr("dense"), {}, tone};
        case PrecisionColumn:
            return {
                toQString(nameOf(kernel.precision())) + " (" + toQString(nameOf(kernel.arithmetic)) + ")", {}, tone};
        case NeedsColumn:
            return {kernel.features.empty() ? tr("nothing") : toQString(kernel.features), {}, tone};
        default:
            return kernel.available ? TableCell{tr("✓ runs"), {}, Good} : TableCell{tr("✗ cannot run"), {}, Muted};
    }
}

}  // namespace quantlens
